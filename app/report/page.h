#pragma once

#include <string>
#include <string_view>

namespace hindsight::app {

// A file of page/, made whole: the style and scripts that it links are written into it, and so is
// `json`, for the scripts to read.
std::string whole_page(std::string_view name, std::string_view json);

}  // namespace hindsight::app

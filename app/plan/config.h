#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include <hindsight/app/plan/run_request.h>
#include <hindsight/common/options/option.h>

namespace hindsight::app {

// Reads a TOML file of options at its top level. A list becomes its items, joined by commas.
RunRequest read_config(const std::filesystem::path& path);
// The same for a file that Hindsight wrote. One of an earlier format is migrated.
RunRequest read_stored_config(const std::filesystem::path& path);

// A line of TOML for each option, with its help as a comment, under the comment `heading`. Those
// that `chosen` lacks stand again as `by_default.NAME`, by which read_config() knows them. Last
// comes the fingerprint, as `trained_on.NAME`.
std::string config_text(std::string_view heading, std::span<const Option> options,
                        const RunRequest& chosen, const TextOptions& fingerprint = {});

}  // namespace hindsight::app

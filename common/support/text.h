#pragma once

// Text as people save it.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace hindsight::text {

inline constexpr std::size_t kMaxBytes = 16 << 20;
inline constexpr std::size_t kMaxLines = 1'000'000;

// Lines of UTF-8, without a byte-order mark or line ends, and with plain spaces for no-break ones.
std::vector<std::string> lines(std::string_view bytes);

std::string_view trim(std::string_view text, std::string_view padding = " \t");

// The runs of characters between any of `separators`.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = " \t");

// The start of `text` in quotes, safe to print on a terminal.
std::string excerpt(std::string_view text);

}  // namespace hindsight::text

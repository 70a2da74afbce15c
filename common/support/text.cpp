#include <algorithm>
#include <cstring>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

#include <hindsight/common/support/error.h>
#include <hindsight/common/support/text.h>

namespace hindsight::text {

std::vector<std::string> lines(std::string_view bytes) {
  std::string converted;
  if (bytes.starts_with("\xFF\xFE")) {  // as PowerShell and Excel's "Unicode text" write
    std::u16string units(bytes.size() / 2, 0);
    std::memcpy(units.data(), bytes.data(), 2 * units.size());
    bytes = converted = boost::locale::conv::utf_to_utf<char>(units);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.find('\0') != std::string_view::npos) {
    throw InputError("it is not plain text; save it as text in UTF-8");
  }

  std::vector<std::string> result(1);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const std::string_view rest = bytes.substr(at);
    if (rest.starts_with("\r\n") || rest.starts_with("\r\r\n")) continue;
    if (rest.starts_with("\xC2\xA0")) {
      result.back() += ' ';
      ++at;
    } else if (rest[0] != '\n' && rest[0] != '\r') {
      result.back() += rest[0];
    } else if (result.size() <= kMaxLines) {
      result.emplace_back();
    } else {
      throw InputError(fmt::format("it has more than the limit of {} lines", kMaxLines));
    }
  }
  return result;
}

std::string_view trim(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> result;
  for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, at);
    result.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return result;
}

std::string excerpt(std::string_view text) { return fmt::format("{:?}", text.substr(0, 24)); }

}  // namespace hindsight::text

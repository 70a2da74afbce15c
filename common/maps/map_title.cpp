#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <hindsight/common/maps/map_rows.h>
#include <hindsight/common/support/error.h>
#include <hindsight/common/support/text.h>

namespace hindsight::map_text {
namespace {

// The symbols that a map's well-formed rows use.
class Alphabet {
 public:
  void count(const Row& row, int times) {
    if (!row.fault.empty()) return;
    for (const unsigned char symbol : row.symbols) uses_[symbol] += times;
  }

  // Whether `text` has a word with two different letters that are neither in use nor marks.
  bool finds_word_in(std::string_view text) const {
    char foreign = 0;
    for (const char symbol : text) {
      if (!is_letter(symbol)) foreign = 0;
      if (!is_letter(symbol) || has(symbol)) continue;
      if (std::string_view("SGHsgh").find(symbol) != std::string_view::npos) continue;
      if (foreign != 0 && foreign != symbol) return true;
      foreign = symbol;
    }
    return false;
  }

  // Whether `symbol` is a floor or a wall that the map writes in other ways only.
  bool writes_otherwise(char symbol) const {
    const std::string_view ways = tile_of(symbol) == Tile::kWall    ? "#1wWxX"
                                  : tile_of(symbol) == Tile::kFloor ? ".0fFoO"
                                                                    : "";
    const auto in_use = [this](char way) { return has(way); };
    return !has(symbol) && !has(static_cast<char>(symbol ^ 0x20)) &&
           std::ranges::any_of(ways, in_use);
  }

 private:
  bool has(char symbol) const { return uses_[static_cast<unsigned char>(symbol)] > 0; }

  std::array<int, 256> uses_{};
};

std::ptrdiff_t length(const Row& row) { return std::ssize(text::trim(row.symbols)); }

// Three letters in a row that are not all the same, a spreadsheet's column names, or another
// script.
bool has_writing(const Row& row, std::string_view text) {
  if (row.fields && std::ranges::any_of(text, is_letter)) return true;
  if (2 * std::ranges::count_if(text, [](char byte) { return (byte & 0x80) != 0; }) >
      std::ssize(text)) {
    return true;
  }
  for (std::size_t at = 2; at < text.size(); ++at) {
    const std::string_view three = text.substr(at - 2, 3);
    if (std::ranges::all_of(three, is_letter) && std::ranges::count(three, three[0]) < 3) {
      return true;
    }
  }
  return false;
}

// Such as "rows" above a map of dots: all its letters are cells, but not in this map's spelling.
bool may_be_either(const Row& row, const Alphabet& below) {
  const std::string_view word = text::trim(row.symbols);
  return !row.fields && row.fault.empty() && std::ranges::all_of(word, is_letter) &&
         has_writing(row, word) &&
         std::ranges::any_of(word, [&](char letter) { return below.writes_otherwise(letter); });
}

}  // namespace

// A first row with a slip in it must be reported, not dropped. So a title is a line that cannot be
// a row of the map below it, and that holds a word or mostly unknown symbols.
void drop_title(std::vector<Row>& rows, const std::vector<std::string>& lines) {
  const auto last = std::find_if(rows.rbegin(), rows.rend(), [&](const Row& row) {
    return length(row) > 0 && row.fault.empty();
  });
  if (last == rows.rend()) return;
  Alphabet below;
  for (const Row& row : rows) below.count(row, 1);
  auto first = rows.begin();
  for (auto row = rows.begin(); &*row != &*last; ++row) {
    if (length(*row) == 0) continue;
    below.count(*row, -1);
    const bool fits = length(*row) == length(*last);
    const bool set_apart = length(row[1]) == 0;
    const auto unknowns = std::ranges::count(row->symbols, '?');
    const auto written = std::ssize(row->symbols) - std::ranges::count(row->symbols, ' ');
    const std::string& text = lines[row->line - 1];
    const bool mixes_cases =
        std::ranges::any_of(text, is_upper) && std::ranges::any_of(text, is_lower);
    // Among cells that are all in place, a word such as NaN is one bad cell.
    if (row->fields && fits && 2 * unknowns <= written) break;
    const bool is_title = 2 * unknowns > written || (!fits && unknowns > 1) ||
                          ((!fits || unknowns > 0 || mixes_cases) && below.finds_word_in(text));
    if (!is_title && !may_be_either(*row, below)) break;
    if (!is_title && fits && !set_apart) {
      throw InputError(fmt::format(
          "line {}: {} may be a title or a row; put a blank line under a title, or write the row "
          "in the symbols of the others",
          row->line, text::excerpt(text::trim(text))));
    }
    // Where a row could stand, unknown symbols alone make no title, unless they underline one.
    const bool underlines = first != rows.begin() && text::trim(text, " \t-=~_*").empty();
    if (!fits || set_apart || underlines || has_writing(*row, text)) first = row + 1;
  }
  rows.erase(rows.begin(), first);
}

}  // namespace hindsight::map_text

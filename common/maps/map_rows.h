#pragma once

// The first half of reading a drawn map: from its lines to rows of one symbol a cell.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <hindsight/common/maps/map.h>

namespace hindsight::map_text {

struct Row {
  int line = 0;         // from 1
  std::string symbols;  // a space is an empty cell or padding; '?' stands for anything unknown
  std::string fault;    // names the first unknown symbol and its place; empty if there is none
  bool fields = false;  // split at commas or the like, so that leading spaces are cells
};

constexpr bool is_lower(char symbol) { return symbol >= 'a' && symbol <= 'z'; }
constexpr bool is_upper(char symbol) { return symbol >= 'A' && symbol <= 'Z'; }
constexpr bool is_letter(char symbol) { return is_lower(symbol) || is_upper(symbol); }

// What a symbol of a character or digit grid stands for, with 1 as a wall.
std::optional<Tile> tile_of(char symbol);

// Takes away brackets, quotes and separators, and the title. Blank rows are kept.
std::vector<Row> split_rows(const std::vector<std::string>& lines);

// Removes the rows above the map. `lines` are those from which the rows were made.
void drop_title(std::vector<Row>& rows, const std::vector<std::string>& lines);

// Refuses a size past the limit.
void check_size(std::int64_t width, std::int64_t height);

// Names the character at `offset` of a line, and its place.
std::string unknown_character(int line, std::string_view text, std::size_t offset);

}  // namespace hindsight::map_text

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include <hindsight/common/maps/map.h>
#include <hindsight/common/maps/map_graph.h>
#include <hindsight/common/maps/map_rows.h>
#include <hindsight/common/support/error.h>
#include <hindsight/common/support/file.h>
#include <hindsight/common/support/text.h>

namespace hindsight {
namespace {

using map_text::Row;
using text::trim;

constexpr std::size_t kNowhere = std::string_view::npos;

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& symbol : result) symbol |= symbol >= 'A' && symbol <= 'Z' ? 0x20 : 0;
  return result;
}

struct MovingAiHeader {
  int width = -1;
  int height = -1;
  std::size_t lines = 0;
};

std::optional<MovingAiHeader> moving_ai_header(const std::vector<std::string>& lines) {
  MovingAiHeader header;
  bool announced = false;
  for (const std::string& line : lines) {
    ++header.lines;
    if (line.size() > 100) continue;
    const std::vector<std::string_view> words = text::words(line);
    const std::string key = words.empty() ? "" : lower_case(words[0]);
    if (words.size() == 1 && key == "map" && header.width > 0 && header.height > 0) return header;
    announced |= key.starts_with("type") && lower_case(words.back()) == "octile";
    if (words.size() != 2 || (key != "width" && key != "height")) continue;
    int& size = key == "width" ? header.width : header.height;
    const char* end = words[1].data() + words[1].size();
    if (std::from_chars(words[1].data(), end, size).ptr != end || size < 1) {
      throw InputError(fmt::format("line {}: {} is {}; expected a whole number from 1 to {}",
                                   header.lines, key, text::excerpt(words[1]), Map::kMaxCells));
    }
  }
  // As a drawn map, its O would be floor and its S and G marks.
  if (announced) {
    throw InputError(R"(after "type octile", expected the lines "height H", "width W" and "map")");
  }
  return std::nullopt;
}

// Here S is swamp and G is ground, both passable, and water cannot be entered from them.
Map moving_ai_map(const std::vector<std::string>& lines, const MovingAiHeader& header) {
  map_text::check_size(header.width, header.height);
  std::vector<Tile> tiles;
  int height = 0;
  for (std::size_t index = header.lines; index < lines.size(); ++index) {
    const int line = static_cast<int>(index) + 1;
    const std::string_view row = trim(lines[index]);
    if (row.empty()) continue;
    if (const std::size_t at = row.find_first_not_of(".GSgs@OTWotw"); at != kNowhere) {
      throw InputError(
          map_text::unknown_character(line, lines[index], &row[at] - lines[index].data()) +
          "; a Moving AI map has . G S for ground and @ O T W for the rest");
    }
    if (std::ssize(row) != header.width) {
      throw InputError(fmt::format("line {} has {} cells, but the header says width {}", line,
                                   row.size(), header.width));
    }
    for (const char symbol : row) {
      const bool ground = std::string_view(".GSgs").find(symbol) != kNowhere;
      tiles.push_back(ground ? Tile::kFloor : Tile::kWall);
    }
    ++height;
  }
  if (height != header.height) {
    throw InputError(
        fmt::format("it has {} rows, but the header says height {}", height, header.height));
  }
  return {header.width, height, std::move(tiles)};
}

bool is_blank(const Row& row) { return trim(row.symbols).empty(); }
bool is_wall(char symbol) { return map_text::tile_of(symbol) == Tile::kWall; }

bool any_has(const std::vector<Row>& rows, std::string_view symbols) {
  return std::ranges::any_of(
      rows, [&](const Row& row) { return trim(row.symbols).find_first_of(symbols) != kNowhere; });
}

void drop_blank_ends(std::vector<Row>& rows) {
  while (is_blank(rows.back())) rows.pop_back();
  rows.erase(rows.begin(), std::ranges::find_if_not(rows, is_blank));
}

// Whether walls are drawn all around, so that any space beyond them is padding.
bool has_border(std::vector<Row> rows) {
  std::erase_if(rows, is_blank);
  const std::size_t width = trim(rows[rows.size() / 2].symbols).size();
  const auto solid = [&](const Row& row) {
    return trim(row.symbols).size() + 1 >= width && std::ranges::all_of(trim(row.symbols), is_wall);
  };
  // A door in a side wall leaves a row as long as the top one, with fewer symbols in it.
  const std::string& top = rows.front().symbols;
  const auto closed = [&top](const Row& row) {
    const std::string_view drawn = trim(row.symbols);
    const bool has_door =
        top.back() != ' ' && row.symbols.size() == top.size() && drawn.size() < trim(top).size();
    return is_wall(drawn.front()) && is_wall(drawn.back()) && !has_door;
  };
  return rows.size() > 2 && solid(rows.front()) && solid(rows.back()) &&
         std::ranges::all_of(rows, closed) && any_has(rows, " ");
}

// A walled map of spaces may have another space between its cells: "# S   G #".
void close_up_if_spaced(std::vector<Row>& rows) {
  std::vector<Row> narrow = rows;
  for (Row& row : narrow) {
    const std::string wide(trim(row.symbols));
    row.symbols.clear();
    for (std::size_t at = 0; at < wide.size(); ++at) {
      if (at % 2 == 0) row.symbols += wide[at];
      if (at % 2 == 1 && wide[at] != ' ') return;
    }
  }
  if (!rows.front().fields && has_border(narrow)) rows = std::move(narrow);
}

// Where no cell at the edge is a space, all space around a row is padding.
void strip_padding(std::vector<Row>& rows) {
  drop_blank_ends(rows);
  // A blank line is a slip of the hand, unless each side of it looks like a map of its own.
  const auto solid = [](const Row& row) { return std::ranges::all_of(trim(row.symbols), is_wall); };
  const auto has_start = [](const Row& row) { return row.symbols.find_first_of("Ss") != kNowhere; };
  const auto first_start = std::ranges::find_if(rows, has_start);
  const auto last_start = std::find_if(rows.rbegin(), rows.rend(), has_start).base();
  for (auto gap = rows.begin(); (gap = std::find_if(gap, rows.end(), is_blank)) != rows.end();) {
    const auto after = std::find_if_not(gap, rows.end(), is_blank);
    if ((solid(gap[-1]) && solid(*after)) || (first_start < gap && last_start > after)) {
      throw InputError(fmt::format("line {} is blank and seems to part two maps", gap->line));
    }
    gap = after;
  }
  std::erase_if(rows, is_blank);
  for (Row& row : rows) row.symbols = std::string(trim(row.symbols));
}

// With spaces for floor and no border, only the outermost symbols show where the map ends, since
// editors add and strip spaces. A full rectangle of spaces beyond them may be meant as floor.
void frame_open_map(std::vector<Row>& rows, const MapOptions& options) {
  std::vector<Row> literal = rows;
  while (literal.back().symbols.size() < 2 && is_blank(literal.back())) literal.pop_back();
  literal.erase(literal.begin(), std::ranges::find_if(literal, [](const Row& row) {
                  return row.symbols.size() > 1 || !is_blank(row);
                }));
  drop_blank_ends(rows);
  std::size_t left = kNowhere;
  std::size_t right = 0;
  for (const Row& row : rows) {
    left = std::min(left, row.symbols.find_first_not_of(' '));
    right = std::max(right, row.symbols.find_last_not_of(' ') + 1);
  }
  const auto [narrowest, widest] =
      std::ranges::minmax_element(literal, {}, [](const Row& row) { return row.symbols.size(); });
  const std::size_t width = widest->symbols.size();
  const bool has_margin = literal.size() > rows.size() || right - left < width;

  bool keep_margin = options.map_margin == MapOptions::Margin::kFloor;
  if (options.map_margin == MapOptions::Margin::kAuto && has_margin &&
      narrowest->symbols.size() == width) {
    keep_margin = rows.front().fields || std::ranges::none_of(rows, [&](const Row& row) {
                    return row.symbols.find(' ', left) < right;
                  });
    if (!keep_margin) {
      throw InputError(
          "it has no border and its floor is spaces, so the spaces around it may be floor or "
          "padding; set map_margin=floor or map_margin=ignore, or write the floor as dots");
    }
  }
  if (keep_margin) {
    rows = std::move(literal);
    left = 0;
    right = width;
  }
  map_text::check_size(static_cast<std::int64_t>(right - left), std::ssize(rows));
  for (Row& row : rows) {
    row.symbols.resize(right, ' ');
    row.symbols.erase(0, left);
  }
}

Map to_map(const std::vector<Row>& rows, char wall_digit) {
  // The middle length is the map's, so that the odd row is the one that is blamed.
  std::vector<std::size_t> lengths;
  lengths.reserve(rows.size());
  for (const Row& row : rows) lengths.push_back(row.symbols.size());
  std::ranges::sort(lengths);
  const std::size_t width = lengths[lengths.size() / 2];
  map_text::check_size(static_cast<std::int64_t>(width), std::ssize(rows));

  std::vector<Tile> tiles;
  for (const Row& row : rows) {
    if (row.symbols.size() != width) {
      throw InputError(fmt::format("line {} has {} cells, but other rows have {}", row.line,
                                   row.symbols.size(), width));
    }
    for (const char symbol : row.symbols) {
      const bool digit = symbol == '0' || symbol == '1';
      const Tile by_digit = symbol == wall_digit ? Tile::kWall : Tile::kFloor;
      tiles.push_back(digit ? by_digit : *map_text::tile_of(symbol));
    }
  }
  return {static_cast<int>(width), static_cast<int>(rows.size()), std::move(tiles)};
}

Map digit_map(const std::vector<Row>& rows, const MapOptions& options) {
  for (const Row& row : rows) {
    if (const std::size_t gap = row.symbols.find(' '); gap != kNowhere) {
      throw InputError(
          fmt::format("line {}: cell {} is empty; expected 0 or 1", row.line, gap + 1));
    }
  }
  if (options.map_wall == MapOptions::Wall::kOne) return to_map(rows, '1');
  Map inverse = to_map(rows, '0');
  if (options.map_wall == MapOptions::Wall::kZero) return inverse;
  if (any_has(rows, "1") && inverse.with_border() == inverse && MapGraph(inverse).regions() == 1) {
    throw InputError(
        "its whole border is 0 around one connected set of 1s, so either digit may be the wall; "
        "set map_wall=1 or map_wall=0");
  }
  return to_map(rows, '1');
}

Map drawn_map(std::vector<Row> rows, const MapOptions& options) {
  for (const Row& row : rows) {
    if (row.fault.empty()) continue;
    throw InputError(row.fault +
                     "; expected # w X 1 (wall), . F O 0 or a space (floor), S r (start), "
                     "G (goal), c (either) or H (hole)");
  }
  if (std::ranges::all_of(rows, is_blank)) throw InputError("it is empty");
  const bool digits = any_has(rows, "01");
  const bool floor_is_space = !digits && !any_has(rows, ".FfOo");
  if (floor_is_space) close_up_if_spaced(rows);
  if (floor_is_space && !has_border(rows)) {
    frame_open_map(rows, options);
  } else {
    strip_padding(rows);
  }
  return digits ? digit_map(rows, options) : to_map(rows, '1');
}

}  // namespace

void MapOptions::declare(OptionTable& table) {
  table.add_choice("map_wall", map_wall, {"auto", "1", "0"},
                   "The digit that is a wall; auto takes 1, and refuses a map that looks inverted");
  table.add_choice("map_margin", map_margin, {"auto", "floor", "ignore"},
                   "What the spaces around a map are, if it has no border and its floor is spaces");
}

Map parse_map(std::string_view text, const MapOptions& options) {
  std::vector<std::string> lines = text::lines(text);
  for (std::string& line : lines) {
    if (trim(line).starts_with("```")) line.clear();  // Markdown's fence around a pasted map
  }
  const std::optional<MovingAiHeader> header = moving_ai_header(lines);
  Map map =
      header ? moving_ai_map(lines, *header) : drawn_map(map_text::split_rows(lines), options);
  if (std::ranges::none_of(map.tiles(), is_free)) throw InputError("it has no free cell");
  return map;
}

Map read_map(const std::filesystem::path& path, const MapOptions& options) {
  const std::string bytes = read_file(path, text::kMaxBytes);
  try {
    return parse_map(bytes, options);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read the map {}: {}", path.string(), error.what()));
  }
}

}  // namespace hindsight

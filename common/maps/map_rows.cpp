#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include <hindsight/common/maps/map_rows.h>
#include <hindsight/common/support/error.h>
#include <hindsight/common/support/text.h>

namespace hindsight::map_text {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::string_view kQuotes = "\"'";
constexpr std::string_view kSeparators = ",;\t";

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

std::string unknown(int line, std::string_view text, std::string_view part) {
  const auto column = 1 + std::count_if(text.data(), part.data(),
                                        [](char byte) { return !continues_character(byte); });
  return fmt::format("line {}, column {}: unknown character {}", line, column, text::excerpt(part));
}

// Appends a cell for each character of `part`, which lies in the line `text`.
void add_characters(Row& row, std::string_view text, std::string_view part) {
  for (const char& symbol : part) {
    if (tile_of(symbol)) {
      row.symbols += symbol;
      continue;
    }
    if (!continues_character(symbol)) row.symbols += '?';
    if (row.fault.empty()) row.fault = unknown_character(row.line, text, &symbol - text.data());
  }
}

// The cell that a field between separators holds. NumPy writes 1 as "1." or "1.000e+00".
std::optional<char> symbol_of(std::string_view field) {
  if (field.empty()) return ' ';
  if (field.size() == 1) return tile_of(field[0]) ? std::optional(field[0]) : std::nullopt;
  double number = -1;
  const char* end = field.data() + field.size();
  if (field.find_first_of(".eE") != 1 || std::from_chars(field.data(), end, number).ptr != end) {
    return {};
  }
  if (number != 0 && number != 1) return {};
  return number == 1 ? '1' : '0';
}

void add_field(Row& row, std::string_view text, std::string_view field) {
  field = text::trim(field, " \t\"'");
  const std::optional<char> symbol = symbol_of(field);
  row.symbols += symbol.value_or('?');
  if (!symbol && row.fault.empty()) row.fault = unknown(row.line, text, field);
}

// A list of lists as Python, NumPy or JSON writes it, or a list of quoted rows as FrozenLake takes.
std::vector<Row> bracketed_rows(const std::vector<std::string>& lines, std::size_t first) {
  std::vector<Row> rows;
  int depth = 0;
  int opened = 0;
  for (std::size_t index = first; index < lines.size(); ++index) {
    const std::string_view text = lines[index];
    const int line = static_cast<int>(index) + 1;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '#' && depth < 2) break;  // a comment
      if (text[at] == '[') {
        if (depth == 0 && opened != 0) {
          throw InputError(fmt::format("line {}: a second list; a file holds one map", line));
        }
        if (depth == 0) opened = line;
        if (++depth == 2) rows.push_back({.line = line, .fields = true});
        if (depth > 2) throw InputError(unknown_character(line, text, at));
      } else if (text[at] == ']') {
        if (--depth < 0) throw InputError(unknown_character(line, text, at));
      } else if (depth == 1 && kQuotes.find(text[at]) != kNowhere) {
        const std::size_t end = std::min(text.find(text[at], at + 1), text.size());
        rows.push_back({.line = line, .fields = true});
        add_characters(rows.back(), text, text.substr(at + 1, end - at - 1));
        at = end;
      } else if (depth > 0 && text[at] != ' ' && kSeparators.find(text[at]) == kNowhere) {
        if (depth == 1) throw InputError(unknown_character(line, text, at));
        const std::size_t end = std::min(text.find_first_of(" \t,;[]", at), text.size());
        add_field(rows.back(), text, text.substr(at, end - at));
        at = end - 1;
      }
      if (rows.size() > text::kMaxLines) throw InputError("the list has too many rows");
    }
  }
  if (depth > 0) throw InputError(fmt::format("line {}: this [ is never closed", opened));
  return rows;
}

// Whether a list starts on this line. A title may have brackets too: "Maze [v2]".
bool opens_list(std::string_view text) {
  const std::size_t bracket = text.find('[');
  if (bracket == kNowhere || text::trim(text).starts_with('#')) return false;
  const std::string_view rest = text::trim(text.substr(bracket + 1));
  return rest.empty() || rest[0] == '[' || rest[0] == '#' || kQuotes.find(rest[0]) != kNowhere;
}

Row delimited_row(int line, std::string_view text) {
  Row row{.line = line, .fields = true};
  const std::string_view body =
      text::trim(text, " []");  // also rows in brackets with none around them
  // Between semicolons or tabs, a comma may be a decimal point, and must not make two cells.
  std::string_view separators = body.find_first_of(",;") != kNowhere ? ",;" : "\t";
  for (const std::string_view stronger : {"\t", ";"}) {
    if (text::trim(body, " \t,;").find(stronger) != kNowhere) separators = stronger;
  }
  for (std::size_t at = 0; at <= body.size();) {
    const std::size_t end = std::min(body.find_first_of(separators, at), body.size());
    add_field(row, text, text::trim(body.substr(at, end - at), "\t [],"));
    at = end + 1;
  }
  return row;
}

// Whether spaces part the cells of this line, and are not floor.
bool is_spaced(std::string_view text) {
  const std::vector<std::string_view> fields = text::words(text, " \t[]");
  return fields.size() > 1 && std::ranges::all_of(fields, [](std::string_view field) {
           return field.size() == 1 || symbol_of(field);
         });
}

// A row as it stands in a program, such as D4RL's "#GOO#\\"+\, without the punctuation around it.
// Tabs take the place of what led it, so that columns stay and no floor is added.
std::string unquoted(const std::string& text) {
  const std::string_view body = text::trim(text, " \t,+\\");
  if (body == R"(""")" || body == "'''") return "";
  const bool quoted = body.size() > 3 && kQuotes.find(body[0]) != kNowhere &&
                      body.find(body[0], 1) == body.size() - 1;
  if (!quoted) {
    const bool continued = text::trim(text).ends_with('\\');
    return continued ? text.substr(0, text.find_last_not_of('\\', text.rfind('\\')) + 1) : text;
  }
  return std::string(body.data() - text.data() + 1, '\t')
      .append(text::trim(body.substr(1, body.size() - 2), "\\"));
}

std::vector<Row> plain_rows(const std::vector<std::string>& lines) {
  // The lines vote on the form, so that neither a title nor a slip of the hand decides it.
  int written = 0;
  int delimited = 0;
  int spaced = 0;
  bool floor_is_written = false;
  for (const std::string& text : lines) {
    if (text::trim(text).empty()) continue;
    const bool has_separator = text::trim(text).find_first_of(kSeparators) != kNowhere;
    const bool has_spaces = !has_separator && is_spaced(text);
    const bool is_prose = std::ranges::count_if(text, [](char symbol) {
                            return is_letter(symbol) && (symbol | 0x20) != 'e' && !tile_of(symbol);
                          }) > 1;
    if (is_prose) continue;
    ++written;
    delimited += has_separator;
    spaced += has_spaces;
    floor_is_written |= has_spaces && text.find_first_of(".0FfOo") != kNowhere;
  }

  std::vector<Row> rows;
  for (const std::string_view text : lines) {
    Row row{.line = static_cast<int>(rows.size()) + 1};
    if (2 * delimited > written || (delimited > 0 && 2 * delimited == written)) {
      row = delimited_row(row.line, text);
    } else if (2 * spaced >= written && floor_is_written) {
      row.fields = true;
      for (const std::string_view field : text::words(text, " \t[]")) add_field(row, text, field);
    } else {
      const std::string_view body = text::trim(text, "\t");  // tabs only ever indent or trail
      const std::size_t indent = body.substr(0, body.find_first_not_of(" \t")).rfind('\t') + 1;
      add_characters(row, text, body.substr(indent));
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace

std::optional<Tile> tile_of(char symbol) {
  switch (is_letter(symbol) ? symbol | 0x20 : symbol) {
    case '#':
    case 'w':
    case 'x':
    case '1':
      return Tile::kWall;
    case '.':
    case ' ':
    case 'f':
    case 'o':
    case '0':
      return Tile::kFloor;
    case 'h':
      return Tile::kHole;
    case 's':
    case 'r':
      return Tile::kStart;
    case 'g':
      return Tile::kGoal;
    case 'c':
      return Tile::kStartAndGoal;
    default:
      return std::nullopt;
  }
}

std::vector<Row> split_rows(const std::vector<std::string>& lines) {
  const auto list = std::ranges::find_if(lines, opens_list);
  if (list != lines.end()) return bracketed_rows(lines, list - lines.begin());
  std::vector<std::string> bare(lines.size());
  std::ranges::transform(lines, bare.begin(), unquoted);
  std::vector<Row> rows = plain_rows(bare);
  drop_title(rows, bare);
  return rows;
}

void check_size(std::int64_t width, std::int64_t height) {
  if (width * height > Map::kMaxCells) {
    throw InputError(
        fmt::format("its {} x {} cells are past the limit of {}", width, height, Map::kMaxCells));
  }
}

std::string unknown_character(int line, std::string_view text, std::size_t offset) {
  std::size_t end = offset + 1;
  while (end < text.size() && continues_character(text[end])) ++end;
  return unknown(line, text, text.substr(offset, end - offset));
}

}  // namespace hindsight::map_text

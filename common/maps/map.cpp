#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <hindsight/common/maps/map.h>
#include <hindsight/common/maps/map_graph.h>
#include <hindsight/common/support/error.h>

namespace hindsight {

Map::Map(int width, int height, std::vector<Tile> tiles, std::optional<MapFrame> frame)
    : width_(width), height_(height), tiles_(std::move(tiles)), frame_(frame) {
  if (width < 1 || height < 1 || std::ssize(tiles_) != std::int64_t{width} * height) {
    throw InputError(
        fmt::format("a map of {} x {} cannot be made of {} tiles", width, height, tiles_.size()));
  }
}

namespace {

// The rectangle from `first` to `last`, which may reach outside the map.
Map part_of(const Map& map, Cell first, Cell last) {
  std::vector<Tile> tiles;
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) tiles.push_back(map.at({x, y}));
  }
  std::optional<MapFrame> frame = map.frame();
  if (frame) {
    frame->left += first.x * frame->resolution;
    frame->bottom += (map.height() - 1 - last.y) * frame->resolution;
  }
  return {last.x - first.x + 1, last.y - first.y + 1, std::move(tiles), frame};
}

// The corners of the least rectangle that holds all but the walls.
std::pair<Cell, Cell> open_extent(const Map& map) {
  Cell first{map.width() - 1, map.height() - 1};
  Cell last;
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      if (map.at({x, y}) == Tile::kWall) continue;
      first = {std::min(first.x, x), std::min(first.y, y)};
      last = {std::max(last.x, x), std::max(last.y, y)};
    }
  }
  return {first, {std::max(first.x, last.x), std::max(first.y, last.y)}};
}

}  // namespace

Map Map::with_border() const {
  const auto [first, last] = open_extent(*this);
  const bool enclosed = first.x > 0 && first.y > 0 && last.x < width_ - 1 && last.y < height_ - 1;
  return enclosed ? *this : part_of(*this, {-1, -1}, {width_, height_});
}

Map Map::cropped() const {
  const auto [first, last] = open_extent(*this);
  return part_of(*this, {first.x - 1, first.y - 1}, {last.x + 1, last.y + 1});
}

Map Map::coarsened(int side) const {
  const int width = (width_ + side - 1) / side;
  const int height = (height_ + side - 1) / side;
  const auto tile = [&](int column, int row) {
    for (int y = row * side; y < (row + 1) * side; ++y) {
      for (int x = column * side; x < (column + 1) * side; ++x) {
        if (!is_free(at({x, y}))) return Tile::kWall;
      }
    }
    return Tile::kFloor;
  };
  std::vector<Tile> tiles;
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) tiles.push_back(tile(column, row));
  }
  const auto [resolution, left, bottom] = frame_.value();
  return {width, height, std::move(tiles),
          MapFrame{side * resolution, left, bottom - (height * side - height_) * resolution}};
}

std::string to_text(const Map& map) {
  constexpr std::string_view kSymbols = "#.HSGC";  // in the order of Tile
  std::string text;
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) text += kSymbols[static_cast<int>(map.at({x, y}))];
    text += '\n';
  }
  return text;
}

std::string describe(const Map& map) {
  std::string line = fmt::format("{} x {}", map.width(), map.height());
  if (const std::optional<MapFrame>& frame = map.frame()) {
    line +=
        fmt::format(" cells of {:g} m, upper left corner at ({:.10g}, {:.10g})", frame->resolution,
                    frame->left, frame->bottom + map.height() * frame->resolution);
  }
  const auto mention = [&](std::ptrdiff_t count, std::string_view noun) {
    if (count > 0) line += fmt::format(", {} {}{}", count, noun, count == 1 ? "" : "s");
  };
  const MapGraph graph(map);
  mention(graph.size(), "free cell");
  mention(graph.regions(), "region");
  mention(std::ranges::count(map.tiles(), Tile::kHole), "hole");
  mention(std::ranges::count_if(map.tiles(), is_start), "start");
  mention(std::ranges::count_if(map.tiles(), is_goal), "goal");
  return line;
}

}  // namespace hindsight

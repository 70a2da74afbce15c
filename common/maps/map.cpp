#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <hindsight/common/maps/map.h>
#include <hindsight/common/maps/map_graph.h>
#include <hindsight/common/support/error.h>

namespace hindsight {

Map::Map(int width, int height, std::vector<Tile> tiles)
    : width_(width), height_(height), tiles_(std::move(tiles)) {
  if (width < 1 || height < 1 || std::ssize(tiles_) != std::int64_t{width} * height) {
    throw InputError(
        fmt::format("a map of {} x {} cannot be made of {} tiles", width, height, tiles_.size()));
  }
}

Map Map::with_border() const {
  bool enclosed = true;
  std::vector<Tile> ringed;
  for (int y = -1; y <= height_; ++y) {
    for (int x = -1; x <= width_; ++x) {
      ringed.push_back(at({x, y}));
      const bool on_edge = x == 0 || y == 0 || x == width_ - 1 || y == height_ - 1;
      if (on_edge && ringed.back() != Tile::kWall) enclosed = false;
    }
  }
  return enclosed ? *this : Map(width_ + 2, height_ + 2, std::move(ringed));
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

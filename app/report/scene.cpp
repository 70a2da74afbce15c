#include <algorithm>

#include <hindsight/app/report/scene.h>
#include <hindsight/hac/tasks/point_maze.h>

namespace hindsight::app {
namespace {

// `centre` says where a cell lies. Each unbroken stretch of a row becomes one rectangle.
template <class Centre>
WorldScene lay_out(const Map& map, Centre centre) {
  const auto span = [&](Cell first, Cell last) {
    const std::array<float, 2> a = centre(first);
    const std::array<float, 2> b = centre(last);
    return Rectangle{a[0] - 0.5F, std::min(a[1], b[1]) - 0.5F, b[0] + 0.5F,
                     std::max(a[1], b[1]) + 0.5F};
  };
  WorldScene world{.bounds = span({0, 0}, {map.width() - 1, map.height() - 1})};
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      const Cell first{x, y};
      const Tile tile = map.at(first);
      if (is_free(tile)) continue;
      while (x + 1 < map.width() && map.at({x + 1, y}) == tile) ++x;
      (tile == Tile::kWall ? world.walls : world.holes).push_back(span(first, {x, y}));
    }
  }
  return world;
}

std::array<float, 2> position(Cell cell) {
  return {static_cast<float>(cell.x), static_cast<float>(cell.y)};
}

}  // namespace

WorldScene point_maze_scene(const Map& map) {
  const Map maze = map.with_border();
  return lay_out(maze, [&maze](Cell cell) { return hac::cell_centre(maze, cell); });
}

std::optional<WorldScene> shapes(const Scene& scene) {
  if (const auto* world = std::get_if<WorldScene>(&scene)) return *world;
  const auto* grid = std::get_if<GridScene>(&scene);
  if (grid == nullptr) return std::nullopt;
  WorldScene world = lay_out(grid->map, position);
  world.body_radius = 0.26F;
  return world;
}

Vector shown(const Scene& scene, const Vector& point) {
  const auto* grid = std::get_if<GridScene>(&scene);
  if (grid == nullptr) return point;
  const auto [x, y] = position(grid->cells.at(static_cast<std::size_t>(point.front())));
  return {x, y};
}

}  // namespace hindsight::app

#include <hindsight/app/report/scene.h>
#include <hindsight/hac/tasks/point_maze.h>

namespace hindsight::app {
namespace {

// One rectangle for each unbroken stretch of `tile` in a row.
std::vector<Rectangle> stretches(const Map& map, Tile tile) {
  std::vector<Rectangle> found;
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      if (map.at({x, y}) != tile) continue;
      const auto [centre_x, centre_y] = hac::cell_centre(map, {x, y});
      if (x == 0 || map.at({x - 1, y}) != tile) {
        found.push_back(
            {.left = centre_x - 0.5F, .bottom = centre_y - 0.5F, .top = centre_y + 0.5F});
      }
      found.back().right = centre_x + 0.5F;
    }
  }
  return found;
}

}  // namespace

WorldScene point_maze_scene(const Map& map) {
  const Map maze = map.with_border();
  const float x = maze.width() / 2.0F;
  const float y = maze.height() / 2.0F;
  return {.bounds = {-x, -y, x, y},
          .walls = stretches(maze, Tile::kWall),
          .holes = stretches(maze, Tile::kHole)};
}

Vector shown(const Scene& scene, const Vector& point) {
  const auto* grid = std::get_if<GridScene>(&scene);
  if (grid == nullptr) return point;
  const Cell cell = grid->cells.at(static_cast<std::size_t>(point.front()));
  return {static_cast<float>(cell.x), static_cast<float>(cell.y)};
}

}  // namespace hindsight::app

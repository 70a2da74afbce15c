#include <algorithm>
#include <span>

#include <hindsight/app/report/scene.h>
#include <hindsight/hac/tasks/point_maze.h>

namespace hindsight::app {
namespace {

// `centre` says where a cell lies, and `side` how large it is. Each rectangle takes an unbroken
// stretch of a row, and as many rows below it as go on with that stretch.
template <class Centre>
WorldScene lay_out(const Map& map, Centre centre, float side = 1) {
  const auto span = [&, half = side / 2](Cell first, Cell last) {
    const std::array<float, 2> a = centre(first);
    const std::array<float, 2> b = centre(last);
    return Rectangle{a[0] - half, std::min(a[1], b[1]) - half, b[0] + half,
                     std::max(a[1], b[1]) + half};
  };
  WorldScene world{.bounds = span({0, 0}, {map.width() - 1, map.height() - 1})};
  std::vector<Tile> undrawn = map.tiles();
  const auto row = [&](int y) { return std::span(undrawn).subspan(y * map.width(), map.width()); };
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      const Tile tile = row(y)[x];
      if (is_free(tile)) continue;
      int width = 1;
      while (x + width < map.width() && row(y)[x + width] == tile) ++width;
      int below = y;
      for (; below < map.height(); ++below) {
        const std::span<Tile> stretch = row(below).subspan(x, width);
        if (std::ranges::count(stretch, tile) < width) break;
        std::ranges::fill(stretch, Tile::kFloor);
      }
      (tile == Tile::kWall ? world.walls : world.holes)
          .push_back(span({x, y}, {x + width - 1, below - 1}));
    }
  }
  return world;
}

std::array<float, 2> position(Cell cell) {
  return {static_cast<float>(cell.x), static_cast<float>(cell.y)};
}

}  // namespace

WorldScene point_maze_scene(const Map& map) {
  const Map maze = map.frame() ? map.cropped() : map.with_border();
  return lay_out(
      maze, [&maze](Cell cell) { return hac::cell_centre(maze, cell); },
      static_cast<float>(maze.frame().value_or(MapFrame{}).resolution));
}

Scene with_effector(Scene scene, const hac::Task& task, std::span<const Trace> episodes) {
  if (task.effector.size() < 2) return scene;
  const WorldScene::Axes effector = {task.effector[0], task.effector[1]};
  if (auto* world = std::get_if<WorldScene>(&scene)) {
    world->effector = effector;
    return scene;
  }
  const std::vector<hac::Coordinate>& goal = task.goal.coordinates;
  const auto index = &hac::Coordinate::index;
  const auto is_length = [](const hac::Coordinate& each) {
    return !each.wraps() && !each.ignored();
  };
  if (goal.size() > 2 || episodes.empty() || !std::ranges::all_of(goal, is_length) ||
      !std::ranges::equal(goal, task.subgoal.coordinates, {}, index, index)) {
    return scene;
  }
  const Vector& first = episodes.front().goal;
  WorldScene world{.bounds = {first[0], first[1], first[0], first[1]},
                   .body_radius = goal[0].tolerance,
                   .state = {goal[0].index, goal[1].index},
                   .effector = effector};
  const auto show = [&, margin = 3 * goal[0].tolerance](const Vector& point,
                                                        WorldScene::Axes axes) {
    const float x = point[axes[0]];
    const float y = point[axes[1]];
    world.bounds.include({x - margin, y - margin, x + margin, y + margin});
  };
  for (const Trace& episode : episodes) {
    show(episode.goal, world.goal);
    for (const Vector& moved : episode.goals) show(moved, world.goal);
    for (const Vector& state : episode.states) {
      show(state, world.state);
      show(state, effector);
    }
  }
  return world;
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

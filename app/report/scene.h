#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <hindsight/common/hierarchy/hierarchy.h>
#include <hindsight/common/maps/map.h>
#include <hindsight/common/training/evaluation.h>
#include <hindsight/hac/task.h>

namespace hindsight::app {

// A task that is drawn as its goal's coordinates over time.
struct NoMap {
  std::vector<std::string> names;  // of the state's numbers; any left out go by their index
};

// A table whose states are cells of a map.
struct GridScene {
  Map map;
  std::vector<Cell> cells;  // of each state
};

struct Rectangle {
  float left = 0;
  float bottom = 0;
  float right = 0;
  float top = 0;

  float width() const { return right - left; }
  float height() const { return top - bottom; }
  bool contains(float x, float y) const {
    return x >= left && x <= right && y >= bottom && y <= top;
  }
  void include(const Rectangle& part) {
    *this = {std::min(left, part.left), std::min(bottom, part.bottom), std::max(right, part.right),
             std::max(top, part.top)};
  }
};

// A continuous world from above, with y upwards.
struct WorldScene {
  using Axes = std::array<int, 2>;  // where a point holds x and y

  Rectangle bounds;  // of the picture, outer walls included
  std::vector<Rectangle> walls;
  std::vector<Rectangle> holes;
  float body_radius = 0.1F;
  Axes state = {0, 1};
  Axes goal = {0, 1};
  Axes subgoal = {0, 1};
  std::optional<Axes> effector;  // in the state; `state` is then the place of the object it moves
};

// How a task is drawn.
using Scene = std::variant<NoMap, GridScene, WorldScene>;

// The scene of hac::point_maze(map).
WorldScene point_maze_scene(const Map& map);

// With the effector that measuring has found. An object in a plane is drawn from above even
// without a map, in a frame that holds the `episodes`.
Scene with_effector(Scene scene, const hac::Task& task, std::span<const Trace> episodes);

// The shapes of either kind of map, in the coordinates of shown(). A grid's y runs downwards.
std::optional<WorldScene> shapes(const Scene& scene);

// A state, goal or subgoal as people see it, in traces and in pictures: [x, y] on a grid, and
// otherwise the point itself.
Vector shown(const Scene& scene, const Vector& point);

}  // namespace hindsight::app

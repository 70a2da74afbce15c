#pragma once

#include <array>
#include <optional>
#include <string_view>

#include <hindsight/common/maps/map.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {

// Gymnasium-Robotics' PointMaze: a ball is pushed through a maze. The state is (x, y, vx, vy), with
// y upwards. A map from an image keeps its own metres; any other has cells of 1 m and the origin at
// its centre. Holes end the episode.
// Without a `step_limit`, it follows from the map's longest path.
Task point_maze(const Map& map, std::optional<int> step_limit = {});

// One of that library's mazes, with its step limit.
struct NamedMaze {
  Map map;
  int step_limit;
};

inline constexpr std::array<std::string_view, 3> kMazeNames = {"u", "medium", "large"};

// Empty unless `name` is one of kMazeNames.
std::optional<NamedMaze> named_maze(std::string_view name);

// The same as a task; another name is an InputError.
Task point_maze(std::string_view name = "u");

// The centre of a cell, as (x, y).
std::array<float, 2> cell_centre(const Map& map, Cell cell);

}  // namespace hindsight::hac

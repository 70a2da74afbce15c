#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>

#include <hindsight/common/maps/map.h>
#include <hindsight/common/support/random.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {

// The walls of a point maze, and where its episodes start and end. All is in metres.
class Maze {
 public:
  using Pair = std::array<double, 2>;

  static constexpr double kRadius = 0.1;
  static constexpr float kTolerance = 0.45F;

  struct Ball {
    Pair position{};
    Pair velocity{};

    // Moves out of a wall and loses its speed into it. `away` leads from the wall to the centre.
    void leave_wall(const Pair& away) {
      const double distance = std::sqrt(dot(away, away));
      const double inward = std::min(dot(velocity, away) / distance, 0.0);
      for (int axis = 0; axis < 2; ++axis) {
        position[axis] += away[axis] / distance * (kRadius - distance);
        velocity[axis] -= away[axis] / distance * inward;
      }
    }
  };

  struct Measures {
    Interval x;
    Interval y;
    double area = 0;
    double longest_path = 0;
    double shortest_path = 0;  // no episode has a shorter one
  };

  static double dot(const Pair& a, const Pair& b) { return a[0] * b[0] + a[1] * b[1]; }

  static bool at_goal(const Pair& position, const Pair& goal) {
    const Pair gap = {position[0] - goal[0], position[1] - goal[1]};
    return dot(gap, gap) <= kTolerance * kTolerance;
  }

  // From the nearest point of a square to `point`.
  static Pair away_from_square(const Pair& point, const Pair& centre, double side) {
    Pair away{};
    for (int axis = 0; axis < 2; ++axis) {
      const double offset = point[axis] - centre[axis];
      away[axis] = offset - std::clamp(offset, -side / 2, side / 2);
    }
    return away;
  }

  virtual ~Maze() = default;

  virtual Measures measures() const = 0;
  // A start, and a goal that the ball can reach from it.
  virtual std::pair<Pair, Pair> draw(Random& random) const = 0;
  // For a ball that has moved by less than its radius since `before`. kTerminated in a hole.
  virtual Ending collide(Ball& ball, const Pair& before) const = 0;
};

// Cells of 1 m around the origin, as in Gymnasium-Robotics.
std::shared_ptr<const Maze> block_maze(const Map& map);

// A map with a frame, whose cells may be much smaller than the ball.
std::shared_ptr<const Maze> floor_plan(const Map& map);

}  // namespace hindsight::hac

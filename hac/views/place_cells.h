#pragma once

#include <span>

#include <hindsight/hac/views/sight.h>

namespace hindsight::hac {

// A lattice of inputs over a plane, of which a point excites the four around it. A small network
// is slow to learn that two points a wall apart are far from each other; with these inputs it can
// treat each place on its own. The lattice knows the plane's bounds, and nothing of its walls.
struct PlaceCells {
  // What the four excited cells add up to.
  static constexpr float kStrength = 1.25F;

  int columns = 0;  // both 0, or both at least 2
  int rows = 0;
  Interval x{0, 0};
  Interval y{0, 0};

  // Whether a goal is a point in a plane, or starts with a location in one.
  static bool suit(const Projection& goal);

  // About one cell for each goal region, and at most `most` in all. None unless they suit.
  static PlaceCells over(const Projection& goal, int most);

  int cells() const { return columns * rows; }

  // Bilinear weights, row by row. A point outside counts as the nearest one inside.
  void excite(float point_x, float point_y, std::span<float> cells) const;

  // The cells of what the state achieves, and then those of the goal.
  int size() const { return 2 * cells(); }
  void encode(const Sight& sight, std::span<float> input, int first) const {
    if (cells() == 0) return;
    const std::vector<Coordinate>& axes = sight.goal_space.coordinates;
    excite(axes[0].of(sight.state), axes[1].of(sight.state), input.subspan(first, cells()));
    excite(sight.goal[0], sight.goal[1], input.subspan(first + cells(), cells()));
  }
  void serialize(const Archive& level, int state_size, int goal_size);
};

}  // namespace hindsight::hac

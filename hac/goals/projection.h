#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <span>
#include <string_view>
#include <vector>

#include <hindsight/common/support/archive.h>

namespace hindsight::hac {

// Stands for a figure that the agent should measure or derive.
inline constexpr float kDerive = std::numeric_limits<float>::quiet_NaN();
// The tolerance of a number that does not count.
inline constexpr float kIgnored = std::numeric_limits<float>::infinity();

struct Interval {
  float low = kDerive;
  float high = kDerive;

  bool known() const { return std::isfinite(low) && std::isfinite(high); }
  float centre() const { return (low + high) / 2; }
  float radius() const { return (high - low) / 2; }
};

// One number of a goal, and where a state holds it.
struct Coordinate {
  static constexpr int kNoSine = -1;
  static constexpr int kAlone = -1;
  static constexpr int kMostGroups = 32;
  static constexpr float kLowestPower = 0.1F;
  static constexpr float kHighestPower = 32;
  static constexpr float kRadiansInTurn = 2 * std::numbers::pi_v<float>;

  int index = 0;
  float tolerance = kDerive;  // of a task's goal: all of them, or none
  bool angle = false;         // differences wrap at half a `turn`
  int sine_index = kNoSine;   // if set, an angle whose cosine is at `index`
  // Walls aside, the body moves alike at every value, as with a walker's x and y. Level 0 of a
  // hierarchy then sees only the way to its subgoal, so one gait serves everywhere.
  bool location = false;
  Interval bounds;
  float speed = kDerive;  // the most that it changes in a step
  float turn = kRadiansInTurn;
  // In a region of groups, those with the same group are measured together, by a p-norm of `power`.
  int group = kAlone;
  float power = 2;

  bool wraps() const { return angle || sine_index != kNoSine; }
  bool ignored() const { return tolerance == kIgnored; }
  // Of its goals, around the centre of its bounds; never 0.
  float radius() const { return std::max(bounds.radius(), ignored() ? 1e-3F : tolerance); }

  float of(std::span<const float> state) const {
    if (sine_index != kNoSine) return std::atan2(state[sine_index], state[index]);
    return state[index];
  }

  float difference(float to, float from) const {
    return wraps() ? std::remainder(to - from, turn) : to - from;
  }
};

// Four coordinates in a row that are a rotation, with the scalar first or last.
struct Quaternion {
  int first = 0;
  bool either_sign = true;  // q and −q both reach the goal q

  // Writes the rotation that leads from `achieved` to `goal`, less the identity.
  void way(std::span<const float, 4> achieved, std::span<const float, 4> goal,
           std::span<float, 4> rotation) const;
};

// Tells for each of several achieved goals, which lie one after another, whether it reaches its
// goal. Any thread may call it.
using Judge =
    std::function<std::vector<bool>(std::span<const float> achieved, std::span<const float> goals)>;

// The goal that a state achieves, and how near is near enough.
struct Projection {
  // kGroups is the largest of the norms of groups of coordinates, and includes the other two.
  enum class Region { kBox, kBall, kGroups };

  std::vector<Coordinate> coordinates;
  Region region = Region::kBox;         // with each coordinate in units of its tolerance
  std::vector<Quaternion> quaternions;  // in rising order; their sign counts except in kGroups
  // For a region that the fields above can only sketch. Training asks it in place of reached(), and
  // a policy does without it.
  Judge judge;

  int size() const { return static_cast<int>(coordinates.size()); }

  bool starts_with_location() const {
    return size() >= 2 && coordinates[0].location && coordinates[1].location;
  }

  void achieved(std::span<const float> state, std::span<float> goal) const;
  // In units of the tolerance.
  float squared_distance(std::span<const float> state, std::span<const float> goal) const;
  bool reached(std::span<const float> state, std::span<const float> goal) const {
    return squared_distance(state, goal) <= 1;
  }

  // Between two goals, in units of the tolerance.
  double distance(std::span<const double> achieved, std::span<const double> goal) const;

  // The coordinates that count, as a space for the subgoals that lead to this goal.
  Projection for_subgoals() const;

  // Throws an InputError that starts with `name`.
  void validate(std::string_view name, int state_size, bool needs_tolerance) const;

  // Stores what achieved() and reached() use.
  void serialize(const Archive& archive);
};

}  // namespace hindsight::hac

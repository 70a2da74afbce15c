#pragma once

#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <string_view>
#include <vector>

#include <hindsight/common/support/archive.h>

namespace hindsight::hac {

// Stands for a figure that the agent should measure or derive.
inline constexpr float kDerive = std::numeric_limits<float>::quiet_NaN();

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

  int index = 0;
  float tolerance = kDerive;  // of a task's goal: all of them, or none
  bool angle = false;         // in radians; differences wrap at ±π
  int sine_index = kNoSine;   // if set, an angle whose cosine is at `index`
  // Walls aside, the body moves alike at every value, as with a walker's x and y. Level 0 of a
  // hierarchy then sees only the way to its subgoal, so one gait serves everywhere.
  bool location = false;
  Interval bounds;
  float speed = kDerive;  // the most that it changes in a step

  bool wraps() const { return angle || sine_index != kNoSine; }

  float of(std::span<const float> state) const {
    if (sine_index != kNoSine) return std::atan2(state[sine_index], state[index]);
    return state[index];
  }

  float difference(float to, float from) const {
    return wraps() ? std::remainder(to - from, 2 * std::numbers::pi_v<float>) : to - from;
  }
};

// The goal that a state achieves, and how near is near enough.
struct Projection {
  enum class Region { kBox, kBall };

  std::vector<Coordinate> coordinates;
  Region region = Region::kBox;  // with each coordinate in units of its tolerance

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

  // Throws an InputError that starts with `name`.
  void validate(std::string_view name, int state_size, bool needs_tolerance) const;

  // Stores what achieved() and reached() use.
  void serialize(const Archive& archive);
};

}  // namespace hindsight::hac

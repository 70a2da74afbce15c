#pragma once

#include <array>
#include <span>

#include <hindsight/hac/views/heading.h>
#include <hindsight/hac/views/scaled.h>

namespace hindsight::hac {

// Turns the inputs before it to a walker's own point of view, and adds none. The velocity and the
// way to the goal become ahead and to the left, and the orientation's four numbers become the
// heading's cosine, the tilt's two and the heading's sine.
struct OwnFrame {
  Heading heading;

  // Sets the scales of the turned orientation. A level that sees no location sees no heading.
  static void rescale(const Heading& heading, ScaledState& state);
  // Finds the inputs to turn; the way's first is `way_slot`. False if the state lacks any.
  bool attach(const ScaledState& state, const WayToGoal& way, int way_slot);

  static int size() { return 0; }
  void encode(const Sight& sight, std::span<float> input, int first) const;
  void serialize(const Archive& archive, int state_size, int goal_size);

  // Of the orientation, the velocity and the way, in that order.
  std::array<int, 8> slots{};
  std::array<float, 8> scales{};
};

}  // namespace hindsight::hac

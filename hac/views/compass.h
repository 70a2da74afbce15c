#pragma once

#include <span>
#include <vector>

#include <hindsight/hac/views/sight.h>

namespace hindsight::hac {

// An angle in the state: radians at `index`, or its cosine and sine, in either order.
struct Angle {
  int index = 0;
  int partner = Coordinate::kNoSine;
};

// The bearing of the goal's first two numbers, turned by each of the state's angles, and by the
// goal's own value of that angle if it has one. A body that faces some way then sees whether its
// goal is ahead or to the side, which a network takes long to work out.
struct Compass {
  std::vector<Angle> angles;
  float scale = 1;  // of the way, as for a Bearing

  int size() const { return kInputsPerAngle * static_cast<int>(angles.size()); }
  void encode(const Sight& sight, std::span<float> input, int first) const;
  void serialize(const Archive& archive, int state_size, int goal_size);

 private:
  static constexpr int kInputsPerAngle = 12;
};

}  // namespace hindsight::hac

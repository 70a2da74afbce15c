#pragma once

#include <cmath>
#include <span>

#include <hindsight/hac/views/scaled.h>

namespace hindsight::hac {

// The way to the goal, shrunk to a length of at most 1. It shows the last steps of a long way as
// clearly as the first.
struct Bearing {
  Vector scale;  // of each coordinate; at a distance of 1 the length is a half

  int size() const { return static_cast<int>(scale.size()); }
  void encode(const Sight& sight, std::span<float> input, int first) const {
    const auto way = input.subspan(first, scale.size());
    encode_way(sight, scale, way);
    float square = 0;
    for (const float part : way) square += part * part;
    const float factor = 1 / (1 + std::sqrt(square));
    for (float& part : way) part *= factor;
  }
  void serialize(const Archive& archive, int /*state_size*/, int goal_size) {
    serialize_scales(archive, "bearing_scale", scale, goal_size);
  }
};

}  // namespace hindsight::hac

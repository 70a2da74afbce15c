#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <hindsight/hac/views/sight.h>

namespace hindsight::hac {

// Standardises the first inputs by their mean and deviation in training so far, and adds none.
// Scales measured on random actions go wrong once an agent runs faster, or gets further.
class RunningNormalization {
 public:
  static constexpr float kLimit = 5;  // deviations

  // `weight` is what a deviation is scaled to.
  explicit RunningNormalization(int inputs = 0, float weight = 1);

  int inputs() const { return static_cast<int>(mean_.size()); }
  // Takes one more sample of the inputs, as they are before this feature.
  void observe(std::span<const float> input);

  static int size() { return 0; }
  void encode(const Sight& /*sight*/, std::span<float> input, int /*first*/) const {
    for (int i = 0; i < inputs(); ++i) {
      input[i] = weight_ * std::clamp((input[i] - mean_[i]) * scale_[i], -kLimit, kLimit);
    }
  }
  void serialize(const Archive& archive, int state_size, int goal_size);

 private:
  float weight_;
  Vector mean_;
  Vector scale_;
  std::vector<double> sums_;  // the count, then each input's sum and sum of squares
};

}  // namespace hindsight::hac

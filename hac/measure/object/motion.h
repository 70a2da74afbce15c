#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <hindsight/hac/measure/random_steps.h>

namespace hindsight::hac {

// Tells an object's moves from the jitter of a simulator or the noise of a sensor.
class Motion {
 public:
  Motion(const Projection& object, std::span<const Step> steps) : object_(&object) {
    for (const Coordinate& each : object.coordinates) {
      least_.push_back(std::max(kLeastMove * each.tolerance, noise_in(each, steps)));
    }
  }

  bool operator()(const Step& step) const {
    for (int i = 0; i < object_->size(); ++i) {
      if (std::abs(change(object_->coordinates[i], step)) > least_[i]) return true;
    }
    return false;
  }

 private:
  static constexpr float kLeastMove = 0.02F;  // in tolerances
  static constexpr float kMediansOfNoise = 6;

  static float change(const Coordinate& coordinate, const Step& step) {
    return coordinate.difference(coordinate.of(step.next_state), coordinate.of(step.state));
  }

  // Noise turns back in two steps out of three, and what follows held actions hardly ever does.
  static float noise_in(const Coordinate& coordinate, std::span<const Step> steps) {
    Vector sizes;
    std::size_t turns = 0;
    float last = 0;
    for (const Step& step : steps) {
      const float now = change(coordinate, step);
      turns += now * std::exchange(last, now) < 0 ? 1 : 0;
      sizes.push_back(std::abs(now));
    }
    if (2 * turns < steps.size()) return 0;
    std::ranges::sort(sizes);
    return kMediansOfNoise * sizes[sizes.size() / 2];
  }

  const Projection* object_;
  Vector least_;
};

}  // namespace hindsight::hac

#pragma once

// A network in plain loops and double precision, and a gradient checker on it.

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include <hindsight/common/support/random.h>

namespace hindsight::test {

using Doubles = std::vector<double>;

inline Doubles widen(std::span<const float> values) { return {values.begin(), values.end()}; }

inline void randomize(std::span<float> values, Random& random, double low = -1, double high = 1) {
  for (float& value : values) value = static_cast<float>(random.uniform(low, high));
}

inline std::vector<float> draw(std::size_t count, Random& random) {
  std::vector<float> values(count);
  randomize(values, random);
  return values;
}

// One sample through parameters that are laid out as nn::Mlp documents.
inline Doubles forward(const std::vector<int>& sizes, const Doubles& parameters, Doubles x) {
  const double* next = parameters.data();
  for (std::size_t layer = 1; layer < sizes.size(); ++layer) {
    Doubles y(sizes[layer]);
    x.push_back(1);  // the biases follow the weights like one more row
    for (const double input : x) {
      for (double& output : y) output += input * *next++;
    }
    if (layer + 1 < sizes.size()) {
      for (double& output : y) output = std::max(output, 0.0);
    }
    x = y;
  }
  return x;
}

// The largest gap between `gradient` and central differences of `loss`, as a share of the largest
// difference. Every `stride`th element is checked.
inline double gradient_error(const std::function<double(const Doubles&)>& loss, Doubles at,
                             std::span<const float> gradient, std::size_t stride = 1) {
  constexpr double kStep = 1e-7;
  double gap = 0;
  double scale = 0;
  for (std::size_t i = 0; i < at.size(); i += stride) {
    const double centre = at[i];
    at[i] = centre + kStep;
    const double above = loss(at);
    at[i] = centre - kStep;
    const double difference = (above - loss(at)) / (2 * kStep);
    at[i] = centre;
    if (std::isnan(difference - gradient[i])) return INFINITY;
    gap = std::max(gap, std::abs(difference - gradient[i]));
    scale = std::max(scale, std::abs(difference));
  }
  return gap / scale;
}

}  // namespace hindsight::test

#pragma once

#include <span>

#include <hindsight/hac/nn/kernels.h>

namespace hindsight::nn {

// Element by element, with the same bits at any position. `y` is as long as `x`, and may be `x`.

inline void tanh(std::span<const float> x, std::span<float> y) {
  kernels().tanh(std::ssize(x), x.data(), y.data());
}

inline void sigmoid(std::span<const float> x, std::span<float> y) {
  kernels().sigmoid(std::ssize(x), x.data(), y.data());
}

}  // namespace hindsight::nn

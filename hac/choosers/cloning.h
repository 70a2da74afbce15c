#pragma once

#include <span>

namespace hindsight::hac {

// Adds the gradient, before tanh, of weight × log(error) for each number of each sample with a mark
// of 1, where the error is the mean square of `actions` − `logged` over those samples. That is the
// logged actions' deviance under a Gaussian of fitted width: the actor keeps close to a log whose
// actions it can predict, and is free to improve on one of random actions.
inline void add_cloning_gradient(std::span<const float> actions, std::span<const float> logged,
                                 std::span<const float> marks, float weight,
                                 std::span<float> gradient) {
  constexpr float kLeastError = 0.01F;
  const std::size_t size = actions.size() / marks.size();
  float squares = 0;
  float count = 0;
  for (std::size_t i = 0; i < actions.size(); ++i) {
    squares += marks[i / size] * (actions[i] - logged[i]) * (actions[i] - logged[i]);
    count += marks[i / size];
  }
  if (count == 0) return;
  const float pull = 2 * weight / (squares / count + kLeastError);
  for (std::size_t i = 0; i < actions.size(); ++i) {
    gradient[i] +=
        marks[i / size] * pull * (actions[i] - logged[i]) * (1 - actions[i] * actions[i]);
  }
}

}  // namespace hindsight::hac

#pragma once

#include <span>
#include <vector>

#include <hindsight/hac/views/scaled.h>

namespace hindsight::hac {

// A number of the state that names one of `count` kinds, which are numbered from `first`.
struct Category {
  int index = 0;
  int count = 0;
  int first = 0;

  // Throws an InputError.
  void validate(int state_size) const;
};

// An input for each kind of each category, of which the present one is 1; a bit is shown well by
// its own number. Each of the goal's has one more input, which is 1 while the state's differs.
struct Categories {
  std::vector<Category> of_state;
  std::vector<Category> of_goal;  // their indices are the goal's

  static Categories in(std::span<const Category> categories, const Projection& goal);

  // Their numbers mean nothing as magnitudes.
  void hide_in(ScaledState& state, ScaledGoal& goal) const;

  int size() const;
  void encode(const Sight& sight, std::span<float> input, int first) const;
  void serialize(const Archive& archive, int state_size, int goal_size);
};

}  // namespace hindsight::hac

#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include <hindsight/hac/baselines/hiro.h>

// What HIRO's two levels are paid.
namespace hindsight::hac::hiro {

inline constexpr float kUpperRewardScale = 0.1F;

// Of the vector whose component along coordinate i is gap(i). Coordinates with a tighter tolerance
// count for more, so that their units do not matter.
template <class Gap>
float length(const Projection& goal, Gap gap) {
  float widest = 0;
  float squared = 0;
  for (int i = 0; i < goal.size(); ++i) {
    if (goal.coordinates[i].ignored()) continue;
    const float tolerance = goal.coordinates[i].tolerance;
    const float scaled = gap(i) / tolerance;
    widest = std::max(widest, tolerance);
    squared += scaled * scaled;
  }
  return widest * std::sqrt(squared);
}

// From what `state` achieves to `goal`.
float distance(const Space& space, std::span<const float> state, std::span<const float> goal);

// −‖s + g − s′‖ for one step.
Outcome lower_outcome(const Space& space, const Replay& replay, std::int64_t step);

// A tenth of the task's rewards over the steps of one attempt.
Outcome upper_outcome(const Space& space, const Replay& replay, Stretch attempt, Reward reward);

}  // namespace hindsight::hac::hiro

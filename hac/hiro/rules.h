#pragma once

#include <span>

#include <hindsight/hac/hiro/settings.h>
#include <hindsight/hac/plan/space.h>
#include <hindsight/hac/replay/replay.h>
#include <hindsight/hac/task.h>

// What HIRO's two levels see and are paid (Nachum et al. 2018, "Data-Efficient Hierarchical
// Reinforcement Learning").
//
// The upper level proposes an offset g, which is carried on as g′ = s + g − s′. So s + g stays the
// same: to the core it is a fixed subgoal, and one that has no tolerance to be reached within.
namespace hindsight::hac::hiro {

inline constexpr int kLower = 0;
inline constexpr int kUpper = 1;

// `task` is measured; `horizon` is the number of steps between the upper level's decisions.
Space make_space(const Task& task, int horizon, const Settings& settings);

// Euclidean, from what `state` achieves to `goal`. Coordinates with a tighter tolerance in the
// task's goal count for more, so that their units do not matter.
float distance(const Space& space, std::span<const float> state, std::span<const float> goal);

// −‖s + g − s′‖ for one step.
Outcome lower_outcome(const Space& space, const Replay& replay, std::int64_t step);

// A tenth of the task's rewards over the steps of one attempt.
Outcome upper_outcome(const Space& space, const Replay& replay, Stretch attempt, Reward reward);

}  // namespace hindsight::hac::hiro

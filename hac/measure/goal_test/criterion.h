#pragma once

#include <optional>
#include <span>

#include <hindsight/hac/measure/goal_test/probe.h>

// Which of an oracle's values mean success.
namespace hindsight::hac {

// For an oracle that has from two to `most_values` values around these goals, as a sparse reward
// has.
std::optional<Criterion> sparse_criterion(const GoalOracle& oracle, std::span<const Numbers> goals,
                                          const SeenGoals& seen, int most_values);

// For a dense one, if `flag` is set wherever the oracle is past some value. The flag's centre is
// the achieved goal.
std::optional<Criterion> flagged_criterion(const GoalOracle& oracle, const Probe& flag,
                                           const SeenGoals& seen);

// The values between the one at `goal` and the one at `edge`, if they differ.
std::optional<Criterion> criterion_through(const GoalOracle& oracle, const Numbers& goal,
                                           const Numbers& edge);

}  // namespace hindsight::hac

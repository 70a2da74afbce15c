#pragma once

#include <optional>
#include <string>

#include <hindsight/hac/measure/trials.h>

namespace hindsight::hac {

struct DerivedTest {
  Projection goal;
  std::string source;  // for people
  // Set if no Projection describes the region, so that `goal` only sketches it.
  std::optional<Criterion> criterion;
  bool surrounds_goal = true;  // all that is near enough to a goal is a success
};

// Finds the goal test of `task`, and the goal's coordinates too if it has none. It asks the
// environment's oracles, which cost no steps; then its flag, with the goal placed; and last watches
// for successes among random steps. If none of them tells, that is an InputError.
DerivedTest derive_goal_test(Trials& trials, const Task& task);

// The `size` numbers of the state from `first` on.
Projection projection_at(int first, int size);

}  // namespace hindsight::hac

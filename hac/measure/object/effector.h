#pragma once

#include <cstdint>

#include <hindsight/hac/measure/random_steps.h>

namespace hindsight::hac {

// Fills in the task's `handling`, and its `effector` if that is left out and one is found. An
// effector is a group of the state's numbers that actions move at once, and near which the goal's
// numbers start to move. This plays a few more short episodes, and adds their steps to
// `seen.taken`.
void measure_handling(Task& task, RandomSteps& seen, std::uint64_t seed);

}  // namespace hindsight::hac

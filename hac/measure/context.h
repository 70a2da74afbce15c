#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <hindsight/hac/measure/random_steps.h>

namespace hindsight::hac {

// Whether the way to a goal may depend on more than where the body is: the state has numbers that
// vary but do not follow the actions, such as a door's place or other traffic. It
// plays a few more short episodes, and adds their
// steps to `seen.taken`.
bool has_context(const Task& task, RandomSteps& seen, std::uint64_t seed);

// The numbers outside the goal that took at most two values, and seldom changed.
std::vector<Switch> find_switches(const Task& task, std::span<const Step> steps);

// In most steps, as an object does.
bool goal_lies_still(const Projection& goal, std::span<const Step> steps);

}  // namespace hindsight::hac

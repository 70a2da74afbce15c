#pragma once

#include <span>
#include <vector>

#include <hindsight/hac/measure/random_steps.h>

namespace hindsight::hac {

// The state's numbers that do not help a body to move: noise, which says nothing of its own next
// value and does not follow the actions; and of a walker, what is mostly zero, as contact forces
// are.
std::vector<int> find_distractions(const Task& task, std::span<const Step> steps);

}  // namespace hindsight::hac

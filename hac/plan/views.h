#pragma once

#include <span>

#include <hindsight/hac/plan/plan.h>

namespace hindsight::hac {

// What `level` sees, given its goal space in `plan`. Along each coordinate, its goals lie within
// `radii` of the state.
View plan_view(const Task& task, const Plan& plan, int level, std::span<const float> radii);

}  // namespace hindsight::hac

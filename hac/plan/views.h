#pragma once

#include <span>

#include <hindsight/hac/plan/plan.h>

namespace hindsight::hac {

// Scaled by the tolerances.
Bearing bearing_in(const Projection& goal_space);

// What `level` sees, given its goal space in `plan`. Along each coordinate, its goals lie within
// `radii` of the state.
View plan_view(const Task& task, const Plan& plan, int level, std::span<const float> radii);

}  // namespace hindsight::hac

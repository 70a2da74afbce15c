#pragma once

#include <span>

#include <hindsight/hac/measure/random_steps.h>

namespace hindsight::hac {

// The heading of a body that travels over a plane, if `steps` show one: the goal is two numbers
// that nearly every action moves, two others are their rate of change, and four are the unit
// quaternion of a body that is mostly upright. Otherwise a heading that is not known.
Heading find_heading(const Projection& goal, std::span<const Step> steps);

// Marks the goal's and subgoal's coordinates that are the walker's x and y.
void mark_location(Task& task);

}  // namespace hindsight::hac

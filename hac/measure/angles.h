#pragma once

#include <span>
#include <vector>

#include <hindsight/hac/measure/random_steps.h>

namespace hindsight::hac {

// The first few angles in the state: numbers that jump by a whole turn, and pairs of numbers that
// stay on the unit circle.
std::vector<Angle> find_angles(const Task& task, std::span<const Step> steps);

}  // namespace hindsight::hac

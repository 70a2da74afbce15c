#pragma once

#include <hindsight/hac/task.h>

namespace hindsight::hac {

// Gymnasium's MountainCarContinuous-v0. The state and the goal are (position, velocity).
Task mountain_car();

}  // namespace hindsight::hac

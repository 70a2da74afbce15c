#pragma once

#include <hindsight/hac/plan/plan.h>

namespace hindsight::hac {

// Makes the levels below the top start as another run's checkpoint has them, with their views and
// networks. A checkpoint of another body is an InputError.
void inherit_lower_levels(Plan& plan, const Archive& checkpoint);

}  // namespace hindsight::hac

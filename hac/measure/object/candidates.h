#pragma once

#include <vector>

#include <hindsight/hac/measure/object/response.h>

namespace hindsight::hac {

using Indices = std::vector<int>;

// Groups of numbers that follow the actions and lie near the object. Those that look like a place
// and are evenly spaced in the state, as people write them, come first.
std::vector<Indices> candidates(const Task& task, const Response& response, int axes);

}  // namespace hindsight::hac

#pragma once

#include <span>
#include <string>
#include <vector>

#include <hindsight/common/support/archive.h>

namespace hindsight::hac {

// How what the world reports becomes a task's states and goals. A policy keeps it, so that it
// takes the world's own observations.
struct ObservationFormat {
  // Subtracted from each number, so that floats resolve coordinates far from zero. Empty for none.
  std::vector<double> state_origin;
  std::vector<double> goal_origin;
  // The entries of a structured observation that make up the state. Empty for the usual ones.
  std::string keys;

  // Stores only what is not empty.
  void serialize(const Archive& archive, int state_size, int goal_size);
};

// Zero where there is no origin.
inline double origin_at(std::span<const double> origin, std::size_t index) {
  return index < origin.size() ? origin[index] : 0;
}

}  // namespace hindsight::hac

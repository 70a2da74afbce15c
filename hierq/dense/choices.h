#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <hindsight/common/support/archive.h>

namespace hindsight::hierq {

// No action, subgoal or state: nothing is known to lead to the goal.
inline constexpr int kNone = 0xFFFF;

// One level's greedy choice for each state and goal. Goals that lie together mostly share a
// choice, so each state keeps runs over an ordering of the goals: a small fraction of a table.
class Choices {
 public:
  // With no choice yet. `goals` gives the ordering, and may leave states out.
  explicit Choices(int states, std::span<const int> goals = {});

  int at(int state, int goal) const;

  // The choices for the goals from position `first` on. A state's calls come in rising order.
  void append(int state, int first, std::span<const std::uint16_t> choices);

  // What the runs take in a file.
  double bytes() const;

  // Loading refuses a choice that is not below `limit`.
  void serialize(const Archive& archive, int limit);

 private:
  struct Run {
    std::uint16_t first;
    std::uint16_t choice;
  };

  std::vector<std::uint16_t> position_;  // of each goal
  std::vector<std::vector<Run>> runs_;   // of each state; the last run is of kNone
};

// Acting on a choice that may be kNone: an upper level hands its own goal down.
constexpr int or_default(int choice, int level, int goal) {
  if (choice != kNone) return choice;
  return level == 0 ? 0 : goal;
}

}  // namespace hindsight::hierq

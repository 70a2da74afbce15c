#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include <hindsight/common/support/random.h>
#include <hindsight/hac/measure/goal_environment.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {

inline constexpr int kLongestTrial = 200;

// An episode, up to its end or the new goal that follows a success.
struct Trial {
  Observation start;
  std::vector<Observation> steps;
};

// Episodes that are played to find out how an environment works. All that they show is
// checked. Their seeds are fixed, so what is derived from them does not depend on an agent's.
class Trials {
 public:
  enum class Actions { kRandom, kIdle };

  // `task` gives the spaces. Both must outlive the trials.
  Trials(GoalEnvironment& environment, const Task& task);

  const Trial& play(int most_steps, Actions kind = Actions::kRandom);

  // Whether with_goal_at() works, which it tries out once.
  bool can_place_goal(const Projection& goal);
  // One idle step that ends at resting_place(), with the goal elsewhere. It is not kept, and has no
  // step if the goal cannot be moved.
  Trial with_goal_at(const Numbers& goal);
  // A goal that moves by itself is at first placed so that the step takes it there. This is for an
  // environment that judges a step before it moves the goal. False if it changes nothing.
  bool stop_leading_goal();
  const Numbers& resting_place() const { return resting_; }

  const std::deque<Trial>& all() const { return trials_; }
  std::int64_t steps() const { return steps_; }
  int goal_size() const { return goal_size_; }
  bool flagged() const { return flagged_; }
  GoalEnvironment& environment() const { return *environment_; }

 private:
  Trial begin(std::uint64_t seed);
  void keep(Trial& trial, const Observation& observation);

  GoalEnvironment* environment_;
  const Task* task_;
  Vector idle_;
  int state_size_;
  int goal_size_;
  Random random_;
  std::deque<Trial> trials_;
  std::int64_t steps_ = 0;
  bool flagged_ = false;

  std::uint64_t seed_ = 0;  // of the last episode
  std::optional<bool> placeable_;
  std::uint64_t resting_seed_ = 0;
  Numbers resting_;       // the goal that an idle step achieves in that seed's episode
  Numbers drifted_goal_;  // after that step, if it moved
  bool leads_goal_ = true;
};

}  // namespace hindsight::hac

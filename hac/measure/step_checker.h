#pragma once

#include <memory>
#include <optional>

#include <hindsight/hac/measure/goal_environment.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {

// A goal test and a flag agree if they differ only within this share of the tolerance.
inline constexpr float kGoalTestMargin = 0.03F;

// What a survey took to be true of an environment, besides what its task says.
struct Assumptions {
  int observation_size = 0;            // the task's state may have the achieved goal after that
  bool flagged = false;                // the environment's flag tells success
  bool strict = false;                 // success needs the tolerance as well as the flag
  bool holds_achieved_goal = false;    // at the indices of the task's goal
  bool ends_by_step_limit = false;     // nobody stated the limit, so no episode may be cut at it
  std::optional<Criterion> criterion;  // of success, where the task's goal only sketches the region
};

// Throws an InputError unless the numbers are finite, and as many as expected.
void check_observation(const Observation& observation, int state_size, int goal_size);

// Turns an environment's observations into a task's states and endings. One that breaks an
// assumption is an InputError, since what is reported would then no longer be true.
class StepChecker {
 public:
  // `environment` gives its flag's name and its oracles, and must outlive the checker.
  StepChecker(GoalEnvironment& environment, const Task& task, const Assumptions& assumptions);

  void begin(const Observation& observation);
  Ending advance(const Observation& observation);

  // Whether the last step was a success after which the episode goes on with the same goal.
  bool goes_on() const { return goes_on_; }
  const Vector& state() const { return state_; }
  const Vector& goal() const { return goal_; }
  // From the state to the goal, in tolerances. Under a criterion it is 0 or infinite.
  float distance() const { return distance_to(reported_goal_); }
  // Whether the goal has moved in this episode, other than after a success.
  bool goal_moves() const { return goal_moves_; }

 private:
  void read(const Observation& observation);
  void set_goal(const Numbers& goal);
  float distance_to(const Numbers& goal) const;
  bool succeeded(const Observation& observation, float away, float away_before) const;
  [[noreturn]] void refuse_flag(const Observation& observation, bool flag) const;

  const GoalEnvironment* environment_;
  Projection projection_;
  ObservationFormat format_;
  Assumptions assumptions_;
  GoalOracle oracle_;  // of the criterion
  int step_limit_;
  bool goals_move_;

  Vector state_;
  Vector goal_;
  Numbers reported_goal_;
  Numbers achieved_;
  int steps_ = 0;
  bool flag_was_set_ = false;
  bool goes_on_ = false;
  bool goal_moves_ = false;
};

// Makes `task` run on `environment`, under a checker.
void attach(Task& task, std::shared_ptr<GoalEnvironment> environment,
            const Assumptions& assumptions);

}  // namespace hindsight::hac

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/measure/step_checker.h>

namespace hindsight::hac {
namespace {

// What rounding to floats may add to a distance.
constexpr float kRounding = 1e-4F;

class StepCheckerdEnvironment final : public Environment<Vector> {
 public:
  StepCheckerdEnvironment(std::shared_ptr<GoalEnvironment> environment, StepChecker checker)
      : environment_(std::move(environment)), checker_(std::move(checker)) {}

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    environment_->reset(episode.seed, observation_);
    checker_.begin(observation_);
    state = checker_.state();
    goal = checker_.goal();
  }

  Ending step(const Vector& action, Vector& state) override {
    environment_->step(action, observation_);
    const Ending ending = checker_.advance(observation_);
    state = checker_.state();
    return ending;
  }

  bool goes_on() const override { return checker_.goes_on(); }

 private:
  std::shared_ptr<GoalEnvironment> environment_;
  StepChecker checker_;
  Observation observation_;
};

}  // namespace

void check_observation(const Observation& observation, int state_size, int goal_size) {
  check_numbers("environment's observation", observation.state, state_size);
  check_numbers("environment's goal", observation.goal, goal_size);
  if (observation.achieved.empty()) return;
  check_numbers("environment's achieved_goal", observation.achieved, goal_size);
}

StepChecker::StepChecker(const GoalEnvironment& environment, const Task& task,
                         const Assumptions& assumptions)
    : environment_(&environment),
      projection_(task.goal),
      format_(task.format),
      assumptions_(assumptions),
      step_limit_(task.step_limit),
      state_(task.state_size),
      goal_(task.goal.size()) {}

void StepChecker::begin(const Observation& observation) {
  read(observation);
  reported_goal_ = observation.goal;
  for (std::size_t i = 0; i < goal_.size(); ++i) {
    goal_[i] = observation.goal[i] - origin_at(format_.goal_origin, i);
  }
  steps_ = 0;
  flag_was_set_ = goes_on_ = false;
}

Ending StepChecker::advance(const Observation& observation) {
  read(observation);
  const bool over = observation.terminated || observation.truncated;
  const bool flag = assumptions_.flagged && observation.success.value_or(false);
  flag_was_set_ |= flag;
  const bool goal_moved = !std::ranges::equal(observation.goal, reported_goal_, same_number);
  // Some environments draw a new goal on success, where an episode of ours ends.
  const bool just_met = std::exchange(goes_on_, false);
  if (goal_moved && just_met) return Ending::kSuccess;
  const bool goal_was_met = assumptions_.flagged ? flag_was_set_ : distance() <= 1;
  if (goal_moved && !goal_was_met && !over) {
    throw InputError(fmt::format(
        "the goal moved from ({:.6g}) to ({:.6g}) in step {} of an episode, before a success; it "
        "must stay the same from a reset until it is reached",
        fmt::join(reported_goal_, ", "), fmt::join(observation.goal, ", "), steps_ + 1));
  }
  ++steps_;
  // The flag then speaks of the new goal.
  if (goal_moved && assumptions_.flagged && !flag) return Ending::kTerminated;
  if (succeeded(observation)) {
    goes_on_ = !over && !goal_moved;
    return Ending::kSuccess;
  }
  if (observation.terminated || goal_moved) return Ending::kTerminated;
  if (observation.truncated) return Ending::kTimeLimit;
  if (assumptions_.ends_by_step_limit && steps_ == step_limit_) {
    throw InputError(fmt::format(
        "an episode went on past {} steps, which was taken for the environment's limit; give "
        "step_limit=",
        step_limit_));
  }
  return Ending::kNone;
}

void StepChecker::read(const Observation& observation) {
  check_observation(observation, assumptions_.observation_size, projection_.size());
  const bool needs_achieved =
      assumptions_.holds_achieved_goal || state_.size() > observation.state.size();
  if (needs_achieved && observation.achieved.empty()) {
    throw InputError("the environment has no achieved_goal, but the task was made with one");
  }
  for (std::size_t i = 0; i < state_.size(); ++i) {
    state_[i] = observation[i] - origin_at(format_.state_origin, i);
  }
  for (int i = 0; assumptions_.holds_achieved_goal && i < projection_.size(); ++i) {
    const int index = projection_.coordinates[i].index;
    if (same_number(observation[index], observation.achieved[i])) continue;
    throw InputError(fmt::format(
        "achieved_goal[{}] is {:.6g} and observation[{}] is {:.6g}, though at first they were the "
        "same; give projection=, where indices from {} on stand for achieved_goal",
        i, observation.achieved[i], index, observation[index], observation.state.size()));
  }
}

bool StepChecker::succeeded(const Observation& observation) const {
  const float away = distance();
  if (!assumptions_.flagged) return away <= 1;
  if (!observation.success) return false;  // some environments tell only at an episode's end
  if (!*observation.success) {
    // A crash at the goal is no success.
    if (away < 1 - kGoalTestMargin && !observation.terminated) refuse_flag(observation, false);
    return false;
  }
  if (assumptions_.strict) return away <= 1 + kRounding;
  if (away > 1 + kGoalTestMargin) refuse_flag(observation, true);
  return true;
}

void StepChecker::refuse_flag(const Observation& observation, bool flag) const {
  Numbers tolerances, achieved;
  for (const Coordinate& coordinate : projection_.coordinates) {
    tolerances.push_back(coordinate.tolerance);
    achieved.push_back(value_of(coordinate, observation));
  }
  throw InputError(fmt::format(
      "the goal test (a {} of {:g}) disagrees with {}, which is {} at ({:.9g}) for the goal "
      "({:.9g}). Give a tolerance= within which the flag is always set, or success_key=None to go "
      "by the tolerance alone",
      projection_.region == Projection::Region::kBall ? "ball" : "box", fmt::join(tolerances, ", "),
      environment_->flag_name(), flag ? "True" : "False", fmt::join(achieved, ", "),
      fmt::join(reported_goal_, ", ")));
}

void attach(Task& task, std::shared_ptr<GoalEnvironment> environment,
            const Assumptions& assumptions) {
  const int appended = task.state_size - assumptions.observation_size;
  if (appended != 0 && appended != task.goal.size()) {
    throw InputError("the state must be the observation, or that and the achieved goal");
  }
  const StepChecker checker(*environment, task, assumptions);
  task.repeatable = false;
  task.make_environment = [environment = std::move(environment), checker] {
    return std::make_unique<StepCheckerdEnvironment>(environment, checker);
  };
  task.validate();
}

}  // namespace hindsight::hac

#include <algorithm>

#include <hindsight/hac/measure/random_steps.h>
#include <hindsight/hac/measure/step_checker.h>
#include <hindsight/hac/measure/trials.h>

namespace hindsight::hac {

Trials::Trials(GoalEnvironment& environment, const Task& task)
    : environment_(&environment),
      action_bounds_(task.action_bounds),
      state_size_(task.state_size),
      goal_size_(task.goal.size()),
      random_(0, Purpose::kProbe) {
  for (const Interval& bounds : action_bounds_) {
    idle_.push_back(std::clamp(0.0F, bounds.low, bounds.high));
  }
}

const Trial& Trials::play(int most_steps, Actions kind) {
  Trial& trial = begin(random_.bits());
  RandomActions actions(action_bounds_, random_);
  Observation observation;
  while (std::ssize(trial.steps) < most_steps) {
    environment_->step(kind == Actions::kIdle ? idle_ : actions.next(), observation);
    keep(trial, observation);
    if (observation.terminated || observation.truncated) break;
    if (!std::ranges::equal(observation.goal, trial.start.goal, same_number)) break;
  }
  return trial;
}

bool Trials::can_place_goal(const Projection& goal) {
  constexpr int kTries = 4;
  // Only a start that is no success by itself can show that moving the goal had an effect.
  for (int i = 0; i < kTries && !placeable_; ++i) {
    const Observation& rest = play(1, Actions::kIdle).steps.back();
    if (rest.success.value_or(false)) continue;
    resting_seed_ = seed_;
    for (const Coordinate& each : goal.coordinates) resting_.push_back(value_of(each, rest));
    placeable_ = flag_at(Numbers(goal_size_));
    if (!*placeable_) trials_.pop_back();  // what was moved may be a mere copy of the goal
  }
  return placeable_.value_or(false);
}

bool Trials::flag_at(const Numbers& gap) {
  Trial& trial = begin(resting_seed_);
  Numbers goal(goal_size_);
  std::ranges::transform(resting_, gap, goal.begin(), std::minus());
  Observation observation;
  if (!environment_->step_with_goal(goal, idle_, observation)) return false;
  trial.start.goal = observation.goal = goal;
  keep(trial, observation);
  return observation.success.value_or(false);
}

Trial& Trials::begin(std::uint64_t seed) {
  Trial& trial = trials_.emplace_back();
  environment_->reset(seed_ = seed, trial.start);
  if (goal_size_ == 0) goal_size_ = static_cast<int>(trial.start.goal.size());
  check_observation(trial.start, state_size_, goal_size_);
  return trial;
}

void Trials::keep(Trial& trial, const Observation& observation) {
  ++steps_;
  check_observation(observation, state_size_, goal_size_);
  if (!trial.start.achieved.empty()) {
    check_numbers("environment's achieved_goal", observation.achieved, goal_size_);
  }
  flagged_ |= observation.success.has_value();
  trial.steps.push_back(observation);
}

}  // namespace hindsight::hac

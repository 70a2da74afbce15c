#include <algorithm>
#include <utility>

#include <hindsight/hac/measure/random_steps.h>
#include <hindsight/hac/measure/step_checker.h>
#include <hindsight/hac/measure/trials.h>

namespace hindsight::hac {

Trials::Trials(GoalEnvironment& environment, const Task& task)
    : environment_(&environment),
      task_(&task),
      state_size_(task.state_size),
      goal_size_(task.goal.size()),
      random_(0, Purpose::kProbe) {
  for (const Interval& bounds : task.action_bounds) {
    idle_.push_back(std::clamp(0.0F, bounds.low, bounds.high));
  }
}

const Trial& Trials::play(int most_steps, Actions kind) {
  Trial& trial = trials_.emplace_back(begin(random_.bits()));
  RandomActions actions(*task_, random_);
  Observation observation;
  bool succeeded = false;
  while (std::ssize(trial.steps) < most_steps) {
    environment_->step(kind == Actions::kIdle ? idle_ : actions.next(), observation);
    keep(trial, observation);
    if (observation.terminated || observation.truncated) break;
    succeeded |= observation.success.value_or(false);
    if (succeeded && !std::ranges::equal(observation.goal, trial.start.goal, same_number)) break;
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
    if (rest.goal != trials_.back().start.goal) drifted_goal_ = rest.goal;
    const auto succeeds = [this] {  // what is moved may be a mere copy of the goal
      const Trial placed = with_goal_at(resting_);
      return !placed.steps.empty() && placed.steps.back().success.value_or(!flagged_);
    };
    placeable_ = succeeds() || (stop_leading_goal() && succeeds());
  }
  return placeable_.value_or(false);
}

bool Trials::stop_leading_goal() {
  return !drifted_goal_.empty() && std::exchange(leads_goal_, false);
}

Trial Trials::with_goal_at(const Numbers& goal) {
  constexpr int kMostAims = 6;
  Numbers aim = goal;
  for (int count = 1;; ++count) {
    Trial trial = begin(resting_seed_);
    Observation observation;
    if (!environment_->step_with_goal(aim, idle_, observation)) return trial;
    const Numbers own = std::exchange(trial.start.goal, aim);
    keep(trial, observation);
    const Numbers& landed = observation.goal;
    const bool unmoved = landed == (drifted_goal_.empty() ? own : drifted_goal_);
    if (unmoved && !flagged_) return {};  // only a flag could show an effect
    // Where only the reward was given the goal, the observation does not show it.
    if (unmoved) trial.steps.back().goal = goal;
    const bool placed = drifted_goal_.empty() || unmoved || !leads_goal_ ||
                        std::ranges::equal(landed, goal, same_number);
    if (placed || count == kMostAims) return trial;
    for (int i = 0; i < goal_size_; ++i) aim[i] += goal[i] - landed[i];
  }
}

Trial Trials::begin(std::uint64_t seed) {
  Trial trial;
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

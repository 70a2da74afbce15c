#include <algorithm>
#include <cmath>
#include <limits>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/measure/random_steps.h>

namespace hindsight::hac {
namespace {

// Many short episodes see more of the world than a few long ones.
constexpr int kEpisodes = 16;
constexpr int kEpisodeSteps = 48;
constexpr int kLongestHold = 24;
constexpr int kLongestDiscreteHold = 4;  // a switch that is worked again and again leads nowhere

}  // namespace

const Vector& RandomActions::next() {
  if (hold_-- > 0) return action_;
  hold_ = random_->below(discrete_ ? kLongestDiscreteHold : kLongestHold);
  for (std::size_t i = 0; i < action_.size(); ++i) {
    const Interval& bounds = bounds_[i];
    action_[i] = discrete_
                     ? bounds.low + random_->below(static_cast<int>(bounds.high - bounds.low) + 1)
                     : std::clamp<float>(bounds.centre() + bounds.radius() * random_->normal(),
                                         bounds.low, bounds.high);
  }
  return action_;
}

float RandomSteps::usual_top_speed(const Coordinate& coordinate) const {
  std::vector<float> changes;
  changes.reserve(steps.size());
  for (const Step& step : steps) {
    changes.push_back(
        std::abs(coordinate.difference(coordinate.of(step.next_state), coordinate.of(step.state))));
  }
  const auto quantile = changes.begin() + std::ssize(changes) * 95 / 100;
  std::nth_element(changes.begin(), quantile, changes.end());
  return std::max(*quantile, std::numeric_limits<float>::epsilon());
}

RandomSteps take_random_steps(const Task& task, std::uint64_t seed) {
  const auto environment = task.make_environment();
  Random random(seed, Purpose::kProbe);
  RandomSteps seen;
  Vector state;
  for (int episode = 0; episode < kEpisodes; ++episode) {
    Vector& goal = seen.goals.emplace_back();
    environment->reset({random.bits(), episode, /*training=*/true}, state, goal);
    check_point("environment's state", state, task.state_size);
    check_point("environment's goal", goal, task.goal.size());
    Vector later_goal = goal;
    RandomActions actions(task, random);
    Ending ending = Ending::kNone;
    const int length = std::min(kEpisodeSteps, task.step_limit);
    for (int count = 0; count < length && ending == Ending::kNone; ++count, ++seen.taken) {
      Step step{state, actions.next(), state};
      ending = environment->step(step.action, step.next_state);
      seen.fell |= ending == Ending::kTerminated;
      if (ending == Ending::kUnstable) continue;
      check_point("environment's state", step.next_state, task.state_size);
      seen.goal_moved |= environment->move_goal(later_goal) && ending == Ending::kNone;
      state = step.next_state;
      seen.steps.push_back(std::move(step));
    }
  }
  if (seen.steps.empty()) {
    throw InputError(
        "the simulation is unstable from its first step; try a smaller timestep or weaker motors");
  }
  return seen;
}

}  // namespace hindsight::hac

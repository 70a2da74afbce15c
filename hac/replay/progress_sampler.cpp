#include <algorithm>
#include <cmath>

#include <hindsight/hac/replay/progress_sampler.h>

namespace hindsight::hac {
namespace {

// For a step at top speed toward the subgoal.
constexpr float kProgressReward = 1.5F;
// Times the square of the tilt, so that a lean of 25 degrees costs as much. Falls alone are too
// rare to learn from once a walker is any good.
constexpr float kLeanPenalty = 30;

}  // namespace

ProgressSampler::ProgressSampler(const Plan& plan)
    : plan_(&plan), goal_(plan.space.levels[0].goal.size()) {}

void ProgressSampler::fill(std::span<const Replay> lanes, Random& random,
                           ActorCritic::Batch& batch) {
  const Space& space = plan_->space;
  const Valuation& valuation = space.levels[0].valuation;
  for (std::size_t i = 0; i < batch.rewards.size(); ++i) {
    const Replay& replay = lanes[random.below(static_cast<int>(lanes.size()))];
    const Stretch stretch = draw_steps(space, replay, *plan_->settings.return_steps, random,
                                       batch.column(batch.actions, i));
    const bool relabelled = draw_goal(replay, stretch.first, random);
    if (plan_->lessons) batch.examples[i] = replay.is_log() && !relabelled;

    // A body goes on after reaching its subgoal, so only a fall ends the sum.
    const bool fell = replay.terminated(stretch.last);
    Outcome worth = outcome(valuation, /*reached=*/false, fell, stretch.steps());
    if (!fell) worth.reward = reward(replay, stretch);
    put_transition(space, 0, replay, stretch, goal_, worth, batch, i);
  }
}

bool ProgressSampler::draw_goal(const Replay& replay, std::int64_t step, Random& random) {
  const Space& space = plan_->space;
  const bool relabel =
      plan_->options.hindsight_goals && random.chance(plan_->settings.hindsight_share);
  if (!relabel) {
    std::ranges::copy(replay.goal(0, step), goal_.begin());
    return false;
  }
  space.levels[0].goal.achieved(replay.state(step), goal_);
  for (std::size_t i = 0; i < goal_.size(); ++i) {
    goal_[i] += space.levels[1].choices.radius[i] * random.uniform(-1, 1);
  }
  return true;
}

float ProgressSampler::reward(const Replay& replay, Stretch stretch) const {
  const auto next_state = replay.next_state(stretch.last);
  const float progress = steps_to_goal(replay.state(stretch.first)) - steps_to_goal(next_state);
  const Heading& walker = plan_->early_ends.walker;
  const float lean = walker.known() ? walker.squared_tilt(next_state) : 0;
  return kProgressReward * progress - kLeanPenalty * stretch.steps() * lean;
}

float ProgressSampler::steps_to_goal(std::span<const float> state) const {
  float square = 0;
  for (std::size_t i = 0; i < goal_.size(); ++i) {
    const Coordinate& coordinate = plan_->space.levels[0].goal.coordinates[i];
    const float steps = coordinate.difference(goal_[i], coordinate.of(state)) / coordinate.speed;
    square += steps * steps;
  }
  return std::sqrt(square);
}

}  // namespace hindsight::hac

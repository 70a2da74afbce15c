#include <algorithm>
#include <cmath>

#include <hindsight/hac/replay/progress_sampler.h>
#include <hindsight/hierq/graph/tune.h>

namespace hindsight::hac {

ProgressSampler::ProgressSampler(const Plan& plan)
    : plan_(&plan), goal_(plan.space.levels[0].goal.size()) {}

bool ProgressSampler::ready(std::span<const Replay> lanes) const {
  return std::ranges::all_of(lanes, [](const Replay& replay) { return replay.steps() > 0; });
}

void ProgressSampler::fill(std::span<const Replay> lanes, Random& random,
                           ActorCritic::Batch& batch) {
  const Space& space = plan_->space;
  const Valuation& valuation = space.levels[0].valuation;
  for (std::size_t i = 0; i < batch.rewards.size(); ++i) {
    const Replay& replay = lanes[random.below(static_cast<int>(lanes.size()))];
    const std::int64_t first = replay.draw_step(random);
    const int more = TUNE(FIXN, 0) ? *plan_->settings.return_steps - 1
                                   : random.below(*plan_->settings.return_steps);
    const Stretch stretch{first, std::min(first + more, replay.segment_end(0, first))};
    space.to_output(0, replay.state(first), replay.action(first), batch.column(batch.actions, i));
    draw_goal(replay, stretch, random);

    const auto next_state = replay.next_state(stretch.last);
    const bool fell = replay.terminated(stretch.last);
    const bool reached = !fell && TUNE(TERM, 1) && space.reached(0, next_state, goal_);
    Outcome worth = outcome(valuation, reached, fell, stretch.steps());
    if (fell) worth.reward *= TUNE(FALL, 1);
    if (!fell && !reached) {
      worth.reward *= TUNE(STEP, 0.5);
      worth.reward +=
          TUNE(GAIN, 0.5) * (steps_to_goal(replay.state(first)) - steps_to_goal(next_state));
    }
    put_transition(space, 0, replay, stretch, goal_, worth, batch, i);
  }
}

void ProgressSampler::draw_goal(const Replay& replay, Stretch stretch, Random& random) {
  const Space& space = plan_->space;
  const Projection& goal_space = space.levels[0].goal;
  if (random.chance(TUNE(OWN, 0.3)) && replay.has_goal(0, stretch.first)) {
    std::ranges::copy(replay.goal(0, stretch.first), goal_.begin());
  } else if (random.chance(TUNE(FUT, 0.3))) {
    const auto later = static_cast<int>(replay.segment_end(0, stretch.last) - stretch.last);
    goal_space.achieved(replay.next_state(stretch.last + random.below(later + 1)), goal_);
  } else {
    goal_space.achieved(replay.state(stretch.first), goal_);
    for (int i = 0; i < goal_space.size(); ++i) {
      goal_[i] += space.levels[1].choices.radius[i] * TUNE(FAR, 1) * random.uniform(-1, 1);
    }
  }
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

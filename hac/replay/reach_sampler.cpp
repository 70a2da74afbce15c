#include <algorithm>

#include <hindsight/hac/replay/reach_sampler.h>

namespace hindsight::hac {
namespace {

constexpr int kNearSteps = 3;

}  // namespace

void ReachSampler::fill(std::span<const Replay> lanes, Random& random, ActorCritic::Batch& batch) {
  const Space& space = plan_->space;
  const LevelSpace& level = space.levels[0];
  for (std::size_t i = 0; i < batch.rewards.size(); ++i) {
    const Replay& replay = lanes[random.below(static_cast<int>(lanes.size()))];
    const Stretch step = draw_steps(space, replay, 1, random, batch.column(batch.actions, i));
    draw_goal(replay, step.first, random);
    const Outcome worth = outcome(level.valuation, ends_at(level, replay, step, goal_, 0),
                                  replay.terminated(step.last));
    put_transition(space, 0, replay, step, goal_, worth, batch, i);
  }
}

// A place that was achieved soon after, missed by anything from nothing to a few steps.
void ReachSampler::draw_goal(const Replay& replay, std::int64_t step, Random& random) {
  const Projection& places = plan_->space.levels[0].goal;
  const std::int64_t end = replay.segment_end(plan_->space.hierarchy.top(), step);
  places.achieved(replay.next_state(std::min(step + random.below(kNearSteps), end)), goal_);
  const double share = random.uniform();
  for (int i = 0; i < places.size(); ++i) {
    goal_[i] += kNearSteps * share * share * places.coordinates[i].speed * random.uniform(-1, 1);
  }
}

}  // namespace hindsight::hac

#include <hindsight/hac/baselines/hiro_rewards.h>

namespace hindsight::hac::hiro {

float distance(const Space& space, std::span<const float> state, std::span<const float> goal) {
  const Projection& projection = space.levels[kUpper].goal;
  return length(projection, [&](int i) {
    const Coordinate& coordinate = projection.coordinates[i];
    return coordinate.difference(goal[i], coordinate.of(state));
  });
}

Outcome lower_outcome(const Space& space, const Replay& replay, std::int64_t step) {
  const Valuation& valuation = space.levels[kLower].valuation;
  if (replay.terminated(step)) return {valuation.lowest, 0};
  return {-distance(space, replay.next_state(step), replay.goal(kLower, step)), valuation.gamma};
}

Outcome upper_outcome(const Space& space, const Replay& replay, Stretch attempt, Reward reward) {
  const Valuation& valuation = space.levels[kUpper].valuation;
  const auto goal = replay.goal(kUpper, attempt.first);
  const bool reached = space.reached(kUpper, replay.next_state(attempt.last), goal);
  if (!reached && replay.terminated(attempt.last)) return {valuation.lowest, 0};
  float sum = 0;
  for (std::int64_t step = attempt.first; step <= attempt.last; ++step) {
    if (reward == Reward::kDense) {
      sum -= distance(space, replay.next_state(step), goal);
    } else if (!reached || step < attempt.last) {
      sum -= 1;
    }
  }
  return {kUpperRewardScale * sum, reached ? 0 : valuation.gamma};
}

}  // namespace hindsight::hac::hiro

#include <algorithm>
#include <cmath>
#include <limits>

#include <hindsight/hac/hiro/rules.h>

namespace hindsight::hac::hiro {
namespace {

constexpr float kUpperRewardScale = 0.1F;

float half_range(const Coordinate& coordinate) {
  return std::max(coordinate.bounds.radius(), coordinate.tolerance);
}

// The length of the vector whose component along coordinate i is gap(i).
template <class Gap>
float length(const Projection& goal, Gap gap) {
  float widest = 0;
  float squared = 0;
  for (int i = 0; i < goal.size(); ++i) {
    const float tolerance = goal.coordinates[i].tolerance;
    const float scaled = gap(i) / tolerance;
    widest = std::max(widest, tolerance);
    squared += scaled * scaled;
  }
  return widest * std::sqrt(squared);
}

}  // namespace

Space make_space(const Task& task, int horizon, const Settings& settings) {
  LevelSpace lower{.goal = task.goal};
  lower.scale_state(task.state_bounds);
  LevelSpace upper = lower;
  lower.choose_within(task.action_bounds);
  upper.relative = true;
  upper.places = PlaceCells::over(task.goal, settings.place_cells);
  for (Coordinate& coordinate : lower.goal.coordinates) {
    const float radius = half_range(coordinate);
    const float offset = radius * settings.offset_range;
    upper.goal_centre.push_back(coordinate.bounds.centre());
    upper.goal_scale.push_back(1 / radius);
    upper.offset_scale.push_back(1 / radius);
    upper.choice_centre.push_back(0);
    upper.choice_radius.push_back(offset);
    lower.goal_centre.push_back(0);
    lower.goal_scale.push_back(0);
    lower.offset_scale.push_back(1 / offset);
    if (coordinate.location) lower.state_scale[coordinate.index] = 0;
    coordinate.tolerance = std::numeric_limits<float>::min();
  }
  if (settings.own_view) lower.take_view_of(task.heading);

  // The lowest value is that of staying as far away as can be, for ever.
  const auto gamma = static_cast<float>(settings.gamma);
  const float across =
      length(task.goal, [&](int i) { return 2 * half_range(task.goal.coordinates[i]); });
  const float worst_step = settings.reward == Reward::kDense ? across : 1;
  lower.valuation = {gamma, -across * std::max<float>(settings.offset_range, 1) / (1 - gamma)};
  upper.valuation = {gamma, -kUpperRewardScale * horizon * worst_step / (1 - gamma)};
  return {{.levels = 2, .horizon = horizon, .top_horizon = task.step_limit},
          {lower, upper},
          task.format};
}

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

#include <algorithm>

#include <hindsight/hac/choosers/network_chooser.h>
#include <hindsight/hac/plan/outline.h>

namespace hindsight::hac {
namespace {

constexpr double kShortestEffectiveHorizon = 12;
// With more numbers than this in its goal and action together, a task gets larger networks.
constexpr int kMostForSmallNetworks = 12;
constexpr double kUpdatesPerCheapStep = 0.2;

// Values must carry across the goal's range, by a way that may wind, but need not outlast most
// episodes.
int effective_horizon(const Task& task, int most) {
  double crossing = 0;
  for (const Coordinate& coordinate : task.subgoal.coordinates) {
    crossing = std::max<double>(crossing, 2 * coordinate.bounds.radius() / coordinate.speed);
  }
  return std::clamp<double>(std::min(2 * crossing, task.step_limit / 5.0),
                            kShortestEffectiveHorizon, most);
}

}  // namespace

Outline flat_outline(const Task& task, const Options& options, const Settings& settings) {
  Options chosen = options;
  chosen.levels = 1;
  Outline outline{.options = chosen.resolved(task), .top = ddpg_network, .round = {.updates = 1}};
  const int horizon = options.horizon.value_or(task.step_limit);
  outline.hierarchy = {1, horizon, settings.top_horizon.value_or(horizon),
                       settings.middle_horizon.value_or(horizon)};
  outline.longest_effective_horizon = effective_horizon(task, outline.longest_effective_horizon);

  outline.defaults = Settings::steady();
  outline.defaults.return_steps = 3;
  if (task.costly) {
    outline.defaults.hidden_depth = 3;
  } else {
    outline.defaults.updates_per_step = kUpdatesPerCheapStep;
  }
  if (task.goal.size() + std::ssize(task.action_bounds) > kMostForSmallNetworks) {
    outline.defaults.hidden_width = 256;
  }
  return outline;
}

}  // namespace hindsight::hac

#include <algorithm>
#include <cmath>

#include <hindsight/hac/choosers/network_chooser.h>
#include <hindsight/hac/plan/outline.h>

namespace hindsight::hac {
namespace {

constexpr int kPaperHorizon = 10;
// Level 0 needs time to get a body moving. The levels above need only a few attempts each, and
// one that cannot succeed then wastes few steps.
constexpr int kShortestHorizon = 3;
constexpr int kFewestSegments = 16;  // of level 0, in an episode
constexpr int kMiddleHorizon = 4;
// The top level's segment, and so its lowest value, spans most of an episode.
constexpr double kShareOfEpisode = 0.6;
constexpr int kShortestTopHorizon = 10;

constexpr double kUpdatesPerCostlyStep = 0.5;

// Level 0 is asked for this share of what top speed would cover, and each level above for this
// many of its child's longest subgoals.
constexpr double kShareOfTopSpeed = 0.75;
constexpr double kReachGrowth = 2.5;
constexpr float kToleranceOfReach = 0.5F;

// Finding a way across a plane is mostly the top level's work, and takes many short decisions.
// Other tasks, such as swinging or reaching, lean on the lower levels.
constexpr int kLongestPlanarHorizon = 15;
constexpr int kLongestHorizon = 30;

// A plane may have walls, which longer subgoals would only cross. There, further levels divide the
// same distance more finely.
int levels_sharing_growth(const Task& task, int levels) {
  return PlaceCells::suit(task.goal) ? std::max(levels - 2, 1) : 1;
}

// The primitive steps that `level` usually has for one goal.
double usual_steps(const Task& task, const Hierarchy& hierarchy, int level) {
  const double growth = std::pow(kReachGrowth, 1.0 / levels_sharing_growth(task, hierarchy.levels));
  return hierarchy.horizon * std::pow(std::min<double>(growth, hierarchy.middle_horizon), level);
}

// How far a subgoal for `level` may lie from the state.
float reach(const Task& task, const Coordinate& coordinate, const Hierarchy& hierarchy, int level) {
  return std::min<double>(kShareOfTopSpeed * coordinate.speed * usual_steps(task, hierarchy, level),
                          std::max(coordinate.bounds.radius(), coordinate.speed));
}

Hierarchy plan_hierarchy(const Task& task, const Options& options, const Settings& settings) {
  const int levels = options.levels;
  const bool paper = options.preset == Preset::kPaper;
  const int paper_horizon = levels == 2 ? task.paper.horizon_at_two_levels : kPaperHorizon;
  const int fast_horizon =
      std::clamp(task.step_limit / kFewestSegments, kShortestHorizon,
                 PlaceCells::suit(task.goal) ? kLongestPlanarHorizon : kLongestHorizon);
  const int usual = levels == 1 ? task.step_limit : paper ? paper_horizon : fast_horizon;

  Hierarchy hierarchy{.levels = levels, .horizon = options.horizon.value_or(usual)};
  const int middle = std::max(kMiddleHorizon / levels_sharing_growth(task, levels), 2);
  hierarchy.middle_horizon =
      settings.middle_horizon.value_or(paper || options.horizon ? hierarchy.horizon : middle);
  hierarchy.top_horizon = hierarchy.horizon;
  if (levels > 1 && !paper) {
    const double attempts =
        kShareOfEpisode * task.step_limit / usual_steps(task, hierarchy, levels - 2);
    hierarchy.top_horizon = std::max(kShortestTopHorizon, static_cast<int>(attempts));
  }
  hierarchy.top_horizon = settings.top_horizon.value_or(hierarchy.top_horizon);
  return hierarchy;
}

// A task's tolerance may be so wide that a short subgoal is reached before the first step.
Outline::Subgoals plan_subgoals(const Task& task, const Hierarchy& hierarchy, int level,
                                bool relative) {
  Outline::Subgoals subgoals{task.subgoal};
  for (Coordinate& coordinate : subgoals.space.coordinates) {
    subgoals.reach.push_back(reach(task, coordinate, hierarchy, level));
    if (!relative && !std::isnan(coordinate.tolerance)) continue;
    coordinate.tolerance =
        std::fmin(coordinate.tolerance, kToleranceOfReach * subgoals.reach.back());
  }
  return subgoals;
}

}  // namespace

Outline network_outline(const Task& task, const Options& options, const Settings& settings) {
  Outline outline{.options = options.resolved(task), .top = ddpg_network};
  outline.hierarchy = plan_hierarchy(task, outline.options, settings);
  for (int level = 0; level < outline.hierarchy.top(); ++level) {
    outline.subgoals.push_back(
        plan_subgoals(task, outline.hierarchy, level, settings.relative_subgoals));
  }

  const bool planar = PlaceCells::suit(task.goal);
  Settings& usual = outline.defaults;
  usual.updates_per_step = task.costly ? kUpdatesPerCostlyStep : planar ? 0.1 : 0.2;
  usual.lower_updates = planar ? 0.5 : 1;
  if (options.preset == Preset::kPaper) {
    usual.action_noise = task.paper.action_noise;
    usual.subgoal_noise = task.paper.subgoal_noise;
    usual.random_actions = task.paper.random_actions;
  }
  return outline;
}

}  // namespace hindsight::hac

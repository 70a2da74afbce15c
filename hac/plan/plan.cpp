#include <algorithm>
#include <cmath>

#include <hindsight/hac/choosers/network_chooser.h>
#include <hindsight/hac/plan/plan.h>
#include <hindsight/hac/plan/views.h>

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

constexpr int kShortestEffectiveHorizon = 4;

constexpr float kTiny = 1e-6F;

struct TaskDefaults {
  int longest_horizon;
  double updates_per_step;
  double lower_updates;
};

// Finding a way across a plane is mostly the top level's work, and takes many short decisions.
// Other tasks, such as swinging or reaching, lean on the lower levels.
TaskDefaults task_defaults(const Task& task) {
  return PlaceCells::suit(task.goal) ? TaskDefaults{15, 0.1, 0.5} : TaskDefaults{30, 0.2, 1};
}

// How values are carried over long distances.
struct Wayfinding {
  int return_steps = 1;
  // A discount nearer to 1 than this many attempts leaves too little between actions to learn from.
  int longest_effective_horizon = 100;
  int place_cells = 160;
  double other_goal_share = 0.3;
};

// A level alone has no levels above to do that, so its returns are longer. But if it must also
// learn a gait, what teaches it the lie of the land drowns what teaches it to walk.
Wayfinding wayfinding(const Task& task, int levels) {
  if (levels > 1) return {};
  if (!task.heading.suits(task.goal)) return {.return_steps = 8};
  return {
      .return_steps = 3, .longest_effective_horizon = 40, .place_cells = 0, .other_goal_share = 0};
}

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
  const int fast_horizon = std::clamp(task.step_limit / kFewestSegments, kShortestHorizon,
                                      task_defaults(task).longest_horizon);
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
Projection plan_subgoal(const Task& task, const Plan& plan, int level) {
  Projection projection = task.subgoal;
  for (Coordinate& coordinate : projection.coordinates) {
    if (!plan.settings.relative_subgoals && !std::isnan(coordinate.tolerance)) continue;
    coordinate.tolerance =
        std::fmin(coordinate.tolerance,
                  kToleranceOfReach * reach(task, coordinate, plan.space.hierarchy, level));
  }
  return projection;
}

// Without a discount given, the one under which −1 for ever adds up to the lowest value.
Valuation plan_valuation(const Plan& plan, int level, int longest_effective_horizon) {
  const int attempts = plan.space.hierarchy.attempts(level);
  const int effective_horizon =
      std::clamp(attempts, kShortestEffectiveHorizon, longest_effective_horizon);
  return {.gamma = static_cast<float>(plan.settings.gamma.value_or(1 - 1.0 / effective_horizon)),
          .lowest = -static_cast<float>(attempts),
          .per_step = level == 0};
}

// How far each coordinate of the level's goal may lie from the state.
Vector goal_radii(const Task& task, const Plan& plan, int level) {
  const Hierarchy& hierarchy = plan.space.hierarchy;
  Vector radii;
  for (const Coordinate& coordinate : plan.space.levels[level].goal.coordinates) {
    radii.push_back(level == hierarchy.top()
                        ? std::max(coordinate.bounds.radius(), coordinate.tolerance)
                        : reach(task, coordinate, hierarchy, level));
  }
  return radii;
}

ChoiceRange plan_choices(const Task& task, const Plan& plan, int level) {
  if (level == 0) return ChoiceRange::within(task.action_bounds);
  ChoiceRange range{.relative = plan.settings.relative_subgoals};
  for (const Coordinate& coordinate : task.subgoal.coordinates) {
    const float radius = range.relative ? reach(task, coordinate, plan.space.hierarchy, level - 1)
                                        : coordinate.bounds.radius();
    range.centre.push_back(range.relative ? 0 : coordinate.bounds.centre());
    range.radius.push_back(std::max(radius, kTiny));
  }
  return range;
}

void plan_exploration(const Task& task, Plan& plan) {
  const Task::Paper usual = plan.options.preset == Preset::kPaper
                                ? task.paper
                                : Task::Paper{.action_noise = 0.4, .subgoal_noise = 0.3};
  Settings& settings = plan.settings;
  settings.action_noise = settings.action_noise.value_or(usual.action_noise);
  settings.subgoal_noise = settings.subgoal_noise.value_or(usual.subgoal_noise);
  settings.random_actions = settings.random_actions.value_or(usual.random_actions);
}

}  // namespace

Plan make_plan(const Task& task, const Options& options, const Settings& settings) {
  Plan plan{options.resolved(task), validated(settings)};
  const Hierarchy& hierarchy = plan.space.hierarchy = plan_hierarchy(task, plan.options, settings);
  plan.options.horizon = hierarchy.horizon;
  plan.settings.middle_horizon = hierarchy.middle_horizon;
  plan.settings.top_horizon = hierarchy.top_horizon;
  // Where steps are dear, each is worth more updates.
  plan.settings.updates_per_step = settings.updates_per_step.value_or(
      task.costly ? kUpdatesPerCostlyStep : task_defaults(task).updates_per_step);
  plan.settings.lower_updates = settings.lower_updates.value_or(task_defaults(task).lower_updates);
  const Wayfinding usual = wayfinding(task, hierarchy.levels);
  plan.settings.return_steps = settings.return_steps.value_or(usual.return_steps);
  plan.settings.place_cells = settings.place_cells.value_or(usual.place_cells);
  plan.settings.other_goal_share = settings.other_goal_share.value_or(usual.other_goal_share);
  plan_exploration(task, plan);

  plan.space.state_numbers = task.state_size;
  plan.space.format = task.format;
  for (int level = 0; level < hierarchy.levels; ++level) {
    LevelSpace& space = plan.space.levels.emplace_back();
    space.goal = level == hierarchy.top() ? task.goal : plan_subgoal(task, plan, level);
    space.valuation = plan_valuation(plan, level, usual.longest_effective_horizon);
    space.view = plan_view(task, plan, level, goal_radii(task, plan, level));
    space.choices = plan_choices(task, plan, level);
    plan.choosers.emplace_back(hindsight_network);
  }
  if (plan.space.levels[0].view.find<OwnFrame>()) {
    plan.notes.emplace_back("level 0 sees the world from the walker's own point of view");
  }
  plan_memory(plan, /*networks=*/2);
  return plan;
}

}  // namespace hindsight::hac

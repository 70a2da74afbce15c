#include <algorithm>
#include <cmath>

#include <hindsight/hac/plan.h>

namespace hindsight::hac {
namespace {

float scale_for(float radius) { return radius > 1e-6F ? 1 / radius : 1; }

// How far a subgoal for `level` may lie from the state.
float reach(const Coordinate& coordinate, const Hierarchy& hierarchy, int level) {
  const double first = coordinate.speed * hierarchy.horizon * 0.75;
  return std::min<float>(first * std::pow(2.5, level), std::max(coordinate.bounds.radius(), 1e-6F));
}

Projection subgoals(const Task& task, const Plan& plan, int level) {
  Projection projection = task.subgoal;
  for (Coordinate& coordinate : projection.coordinates) {
    const float derived = reach(coordinate, plan.space.hierarchy, level) * 0.25;
    if (plan.settings.relative_subgoals || std::isnan(coordinate.tolerance)) {
      coordinate.tolerance = std::fmin(coordinate.tolerance, derived);
    }
  }
  return projection;
}

void plan_inputs(const Task& task, const Plan& plan, int level, LevelSpace& space) {
  const bool top = level == plan.space.hierarchy.top();
  const int goal_size = space.goal.size();
  space.state_centre.assign(task.state_size, 0);
  space.state_scale.assign(task.state_size, 1);
  space.goal_centre.assign(goal_size, 0);
  space.goal_scale.assign(goal_size, 1);
  space.offset_scale.assign(goal_size, 0);
  if (!plan.settings.scaled_inputs) return;

  for (int i = 0; i < task.state_size; ++i) {
    space.state_centre[i] = task.state_bounds[i].centre();
    space.state_scale[i] = scale_for(task.state_bounds[i].radius());
  }
  for (int i = 0; i < goal_size; ++i) {
    const Coordinate& coordinate = space.goal.coordinates[i];
    const float radius = std::max(coordinate.bounds.radius(), coordinate.tolerance);
    space.goal_centre[i] = coordinate.bounds.centre();
    space.goal_scale[i] = top ? scale_for(radius) : 0;
    space.offset_scale[i] =
        scale_for(top ? radius : reach(coordinate, plan.space.hierarchy, level));
    if (coordinate.location && level < 1 && !top) space.state_scale[coordinate.index] = 0;
  }
}

void plan_choices(const Task& task, const Plan& plan, int level, LevelSpace& space) {
  const auto add = [&space](float centre, float radius) {
    space.choice_centre.push_back(centre);
    space.choice_radius.push_back(std::max(radius, 1e-6F));
  };
  if (level == 0) {
    for (const Interval& bounds : task.action_bounds) add(bounds.centre(), bounds.radius());
    return;
  }
  space.relative = plan.settings.relative_subgoals;
  for (const Coordinate& coordinate : task.subgoal.coordinates) {
    if (space.relative) {
      add(0, reach(coordinate, plan.space.hierarchy, level - 1));
    } else {
      add(coordinate.bounds.centre(), coordinate.bounds.radius());
    }
  }
}

}  // namespace

Plan make_plan(const Task& task, const Options& options, const Settings& settings) {
  Plan plan{options.resolved(task), validated(settings)};
  const int levels = options.levels;
  const bool paper = options.preset == Preset::kPaper;
  const int paper_horizon = levels == 2 ? task.paper.horizon_at_two_levels : 10;
  const int horizon = options.horizon.value_or(levels == 1 ? task.step_limit
                                               : paper     ? paper_horizon
                                                           : 15);
  const int top_horizon = settings.top_horizon.value_or(
      levels == 1 || paper
          ? horizon
          : std::max<int>(horizon, task.step_limit / (horizon * std::pow(2.5, levels - 2))));
  plan.options.horizon = horizon;
  plan.settings.top_horizon = top_horizon;
  plan.settings.gamma = settings.gamma.value_or(0.98);
  plan.settings.action_noise =
      settings.action_noise.value_or(paper ? task.paper.action_noise : 0.2);
  plan.settings.subgoal_noise =
      settings.subgoal_noise.value_or(paper ? task.paper.subgoal_noise : 0.2);
  plan.settings.random_actions =
      settings.random_actions.value_or(paper ? task.paper.random_actions : 0.2);

  const Hierarchy& hierarchy = plan.space.hierarchy = {levels, horizon, top_horizon};
  for (int level = 0; level < levels; ++level) {
    LevelSpace space;
    space.goal = level == hierarchy.top() ? task.goal : subgoals(task, plan, level);
    space.valuation = {static_cast<float>(*plan.settings.gamma),
                       -static_cast<float>(hierarchy.attempts(level))};
    plan_inputs(task, plan, level, space);
    plan_choices(task, plan, level, space);
    plan.space.levels.push_back(std::move(space));
  }
  return plan;
}

}  // namespace hindsight::hac

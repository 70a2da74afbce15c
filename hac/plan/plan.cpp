#include <algorithm>
#include <utility>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/choosers/discrete/q_chooser.h>
#include <hindsight/hac/choosers/network_chooser.h>
#include <hindsight/hac/plan/choice.h>
#include <hindsight/hac/plan/views.h>

namespace hindsight::hac {
namespace {

constexpr int kShortestEffectiveHorizon = 4;
constexpr float kTiny = 1e-6F;

// Without a discount given, the one under which −1 for ever adds up to the lowest value.
Valuation plan_valuation(const Outline& outline, const Settings& settings, int level) {
  const int attempts = outline.hierarchy.attempts(level);
  const int horizon =
      std::max(std::min(attempts, outline.longest_effective_horizon), kShortestEffectiveHorizon);
  const auto gamma = static_cast<float>(settings.gamma.value_or(1 - 1.0 / horizon));
  Valuation valuation{gamma, -static_cast<float>(attempts)};
  if (*settings.cross_entropy && gamma < 1) valuation = Valuation::of_chance(gamma);
  valuation.per_step = level == 0;
  return valuation;
}

ChoiceRange subgoal_range(const Outline::Subgoals& subgoals, bool relative) {
  ChoiceRange range{.relative = relative};
  for (int i = 0; i < subgoals.space.size(); ++i) {
    const Interval& bounds = subgoals.space.coordinates[i].bounds;
    range.centre.push_back(relative ? 0 : bounds.centre());
    range.radius.push_back(std::max(relative ? subgoals.reach[i] : bounds.radius(), kTiny));
  }
  return range;
}

// The task's goals may lie anywhere within its bounds.
Outline::Subgoals task_goals(const Task& task) {
  Outline::Subgoals goals{task.goal};
  for (const Coordinate& coordinate : task.goal.coordinates) {
    goals.reach.push_back(coordinate.radius());
  }
  return goals;
}

void add_level(const Task& task, const Outline& outline, int level, Plan& plan) {
  const bool top = level == outline.hierarchy.top();
  const bool table = top && plan.settings.top == Top::kTable;
  const Outline::Subgoals goals = top ? task_goals(task) : outline.subgoals[level];
  LevelSpace& space = plan.space.levels.emplace_back();
  space.goal = goals.space;
  space.valuation = plan_valuation(outline, plan.settings, level);
  if (!table) space.view = plan_view(task, plan, level, goals.reach);
  space.choices = level == 0 ? ChoiceRange::within(task.action_bounds)
                             : subgoal_range(outline.subgoals[level - 1],
                                             table || plan.settings.relative_subgoals);
  if (level == 0 && *plan.settings.limit_effort && !task.discrete_actions)
    space.choices.full_radius = space.choices.radius;
  space.choices.discrete = level == 0 && task.discrete_actions;
  plan.choosers.push_back(space.choices.discrete ? q_network : top ? outline.top : ddpg_network);
}

}  // namespace

Plan make_plan(const Task& task, const Options& options, const Settings& settings) {
  const Kind kind = choose_kind(task, options, validated(settings));
  const Outline outline = outline_of(kind, task, options, settings);
  const Hierarchy& hierarchy = outline.hierarchy;
  Plan plan{.options = outline.options,
            .settings = settings.or_else(QChooser::defaults(task, outline.defaults)),
            .space = {hierarchy, {}, task.state_size, task.format},
            .round = outline.round,
            .early_ends = outline.early_ends,
            .validation_allowance = outline.validation_allowance,
            .notes = outline.notes};
  plan.space.goal_moves = task.goal_moves;
  plan.options.horizon = hierarchy.horizon;
  plan.settings.top = kind == Kind::kTable ? Top::kTable : Top::kNetwork;
  plan.settings.move_effector = kind == Kind::kEffector;
  plan.settings.rival = wants_rival(kind, task, options, settings);
  if (*plan.settings.progress_reward &&
      (hierarchy.levels == 1 || settings.sigmoid_q || *plan.settings.cross_entropy)) {
    throw InputError(
        "progress_reward needs two levels or more, and neither sigmoid_q nor cross_entropy");
  }
  plan.settings.middle_horizon = hierarchy.middle_horizon;
  plan.settings.top_horizon = hierarchy.top_horizon;
  for (int level = 0; level < hierarchy.levels; ++level) add_level(task, outline, level, plan);
  if (outline.finish) outline.finish(plan);
  if (!task.effector.empty() && kind != Kind::kEffector) {
    plan.notes.emplace_back("these options leave the effector unused; levels=auto would steer it");
  }
  if (task.handling.object_lies_still && task.may_move_object && task.effector.empty()) {
    plan.notes.emplace_back(
        "random actions hardly move the goal's numbers, and no effector was found that does; if "
        "there is one, name it with effector=");
  }
  if (plan.space.levels[0].view.find<OwnFrame>()) {
    plan.notes.emplace_back("level 0 sees the world from the walker's own point of view");
  }
  plan_holding(task, plan);
  plan_memory(plan, /*networks=*/2);
  return plan;
}

void plan_holding(const Task& task, Plan& plan) {
  std::optional<bool>& hold = plan.settings.hold;
  if (!hold) hold = task.goes_on;
  plan.space.hierarchy.holds_goal = hold.value_or(true);
  if (!hold) {
    plan.notes.emplace_back("if episodes go on after a success, their last step is judged");
  } else if (*hold) {
    plan.space.train_for_staying();
    plan.notes.emplace_back("the goal must be held: success is judged at an episode's last step");
  }
}

}  // namespace hindsight::hac

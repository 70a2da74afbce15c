#include <algorithm>
#include <string>

#include <hindsight/hac/plan/choice.h>

namespace hindsight::hac {
namespace {

// A level that must propose more numbers than this hardly ever names a state that exists.
constexpr int kMostForSubgoals = 3;

// Cells suit a plane or a volume, whose axes are alike.
bool is_place(const Task& task) {
  const auto& axes = task.goal.coordinates;
  const auto like_the_first = [&](const Coordinate& axis) {
    return !axis.wraps() && axis.tolerance == axes.front().tolerance && axis.bounds.radius() > 0;
  };
  return (axes.size() == 2 || axes.size() == 3) && task.subgoal.size() == task.goal.size() &&
         std::ranges::equal(axes, task.subgoal.coordinates, {}, &Coordinate::index,
                            &Coordinate::index) &&
         task.categories.empty() && std::ranges::all_of(axes, like_the_first);
}

std::string why_flat(const Task& task) {
  if (task.handling.object_lies_still) return "no effector is known";
  if (task.goal_moves) return "the goal moves";
  if (task.has_context) return "the way to a goal depends on more than where the body is";
  return "the goal is no place in a plane";
}

}  // namespace

bool kind_is_open(const Options& options, const Settings& settings) {
  // A horizon speaks of a hierarchy.
  return options.preset != Preset::kPaper && options.levels == kAutoLevels &&
         settings.top == Top::kAuto && !options.horizon && !settings.middle_horizon &&
         !settings.top_horizon;
}

Kind choose_kind(const Task& task, const Options& options, const Settings& settings) {
  const bool fast = options.preset != Preset::kPaper;
  const bool top_is_open = fast && settings.top == Top::kAuto;
  const bool two_will_do = options.levels == kAutoLevels || options.levels == 2;
  if (settings.move_effector.value_or(top_is_open && two_will_do && task.handling.known())) {
    return Kind::kEffector;
  }
  if (settings.top == Top::kTable) return Kind::kTable;
  if (options.levels == 1) return fast ? Kind::kFlat : Kind::kNetworks;
  if (top_is_open && table_suits(task)) return Kind::kTable;
  return kind_is_open(options, settings) ? Kind::kFlat : Kind::kNetworks;
}

Outline outline_of(Kind kind, const Task& task, const Options& options, const Settings& settings) {
  if (kind == Kind::kEffector) return effector_outline(task, options, settings);
  if (kind == Kind::kTable) return table_outline(task, options, settings);
  if (kind == Kind::kNetworks) return network_outline(task, options, settings);
  Outline outline = flat_outline(task, options, settings);
  if (options.levels == kAutoLevels) outline.notes.push_back("1 level, since " + why_flat(task));
  return outline;
}

bool wants_rival(Kind first, const Task& task, const Options& options, const Settings& settings) {
  // Another run's levels and a log's lessons are for the first stack alone.
  if (task.log || task.start_from) return false;
  const bool has_runner_up = first != Kind::kFlat || task.subgoal.size() <= kMostForSubgoals;
  return settings.rival.value_or(kind_is_open(options, settings) && has_runner_up);
}

Plan plan_rival(const Task& task, const Plan& first) {
  Options options = first.options;
  options.horizon.reset();
  Settings settings{.max_memory = first.settings.max_memory};
  settings.hold = first.settings.hold;
  settings.move_effector = settings.rival = false;
  if (first.options.levels > 1) {
    options.levels = 1;
  } else {
    options.levels = kAutoLevels;
    settings.top = is_place(task) ? Top::kTable : Top::kNetwork;
  }
  return make_plan(task, options, settings);
}

}  // namespace hindsight::hac

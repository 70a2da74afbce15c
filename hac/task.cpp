#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <hindsight/common/options/option.h>
#include <hindsight/common/support/error.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {

namespace {

template <class Number>
void check(std::string_view name, std::span<const Number> point, int size) {
  if (std::ssize(point) != size) {
    throw InputError(fmt::format("the {} has {} numbers; expected {}", name, point.size(), size));
  }
  for (int i = 0; i < size; ++i) {
    if (std::isfinite(point[i])) continue;
    throw InputError(
        fmt::format("the {} has {} at index {}; it must be finite", name, point[i], i));
  }
}

void validate_effector(const Task& task) {
  if (task.handling.known()) {
    check_range("the effector's size", task.effector.size(), Range::closed(1, kMaxPointSize));
    check_range("contact", task.handling.contact, Range::closed(0, 1e30));
    check_range("the effector's speed", task.handling.speed, Range::above(0, 1e30));
  }
  if (std::ssize(task.effector) > task.goal.size()) {
    throw InputError(
        fmt::format("effector has {} indices; expected at most one for each of the goal's {}",
                    task.effector.size(), task.goal.size()));
  }
  const Range numbers = Range::closed(0, task.state_size - 1);
  for (const int index : task.effector) {
    check_range("an index in effector", index, numbers);
    if (std::ranges::count(task.effector, index) > 1 ||
        std::ranges::count(task.goal.coordinates, index, &Coordinate::index) > 0) {
      throw InputError(fmt::format(
          "effector has index {} twice, or the goal has it too; expected the place of what moves "
          "the object",
          index));
    }
  }
  for (const int index : task.handling.still) check_range("an index in still", index, numbers);
  for (const int index : task.handling.tool_actions) {
    check_range("an index in tool_actions", index, Range::closed(0, task.action_bounds.size() - 1));
  }
}

}  // namespace

void check_point(std::string_view name, std::span<const float> point, int size) {
  check(name, point, size);
}

void check_numbers(std::string_view name, std::span<const double> point, int size) {
  check(name, point, size);
}

void Task::set_origin(std::vector<double> state_origin) {
  format.state_origin.clear();
  format.goal_origin.clear();
  if (std::ranges::all_of(state_origin, [](double each) { return each == 0; })) return;
  check_numbers("origin", state_origin, state_size);
  goal.validate("goal", state_size, /*needs_tolerance=*/false);
  for (const Coordinate& each : goal.coordinates) {
    format.goal_origin.push_back(state_origin[each.index]);
  }
  format.state_origin = std::move(state_origin);
}

void Task::validate_spaces() const {
  check_range("state_size", state_size, Range::closed(1, kMaxPointSize));
  check_range("the number of action_bounds", action_bounds.size(), Range::closed(1, kMaxPointSize));
  double choices = 0;
  for (std::size_t i = 0; i < action_bounds.size(); ++i) {
    const Interval& bounds = action_bounds[i];
    const bool whole =
        bounds.low == std::round(bounds.low) && bounds.high == std::round(bounds.high);
    const bool fit =
        discrete_actions ? whole && bounds.low <= bounds.high : bounds.low < bounds.high;
    if (!bounds.known() || !fit) {
      throw InputError(fmt::format("action_bounds[{}] is [{}, {}]; expected {}", i, bounds.low,
                                   bounds.high,
                                   discrete_actions ? "whole low <= high" : "finite low < high"));
    }
    choices += bounds.high - bounds.low + 1.0;
  }
  if (discrete_actions) {
    check_range("the number of discrete choices", choices, Range::closed(2, kMaxPointSize));
  }
}

void Task::validate() const {
  if (!make_environment) throw InputError("the task has no make_environment");
  check_range("step_limit", step_limit, Range::closed(1, kMaxStepLimit));
  validate_spaces();
  if (!state_bounds.empty() && std::ssize(state_bounds) != state_size) {
    throw InputError(fmt::format("state_bounds has {} intervals; expected {} or none",
                                 state_bounds.size(), state_size));
  }
  heading.validate(state_size);
  for (const Category& each : categories) each.validate(state_size);
  for (const Switch& each : switches) {
    check_range("an index in switches", each.index, Range::closed(0, state_size - 1));
  }
  for (const Angle& angle : angles) {
    check_range("an index in angles", angle.index, Range::closed(0, state_size - 1));
    check_range("a partner in angles", angle.partner, Range::closed(-1, state_size - 1));
  }
  for (const int index : distractions) {
    check_range("an index in distractions", index, Range::closed(0, state_size - 1));
  }
  goal.validate("goal", state_size, /*needs_tolerance=*/true);
  validate_effector(*this);
  if (subgoal.size() > 0) subgoal.validate("subgoal", state_size, /*needs_tolerance=*/false);
}

}  // namespace hindsight::hac

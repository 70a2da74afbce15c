#include <algorithm>
#include <cmath>

#include <hindsight/common/support/stopwatch.h>
#include <hindsight/hac/measure/angles.h>
#include <hindsight/hac/measure/context.h>
#include <hindsight/hac/measure/distractions.h>
#include <hindsight/hac/measure/object/effector.h>
#include <hindsight/hac/measure/random_steps.h>
#include <hindsight/hac/measure/survey.h>
#include <hindsight/hac/measure/walker.h>
#include <hindsight/hac/task.h>
#include <hindsight/hac/views/place_cells.h>

namespace hindsight::hac {
namespace {

void widen(Interval& interval, float value) {
  interval = {std::fmin(interval.low, value), std::fmax(interval.high, value)};
}

// Of its values, and of the goals for the same number.
Interval range_of(const Coordinate& coordinate, const Projection& goal, const RandomSteps& seen) {
  if (coordinate.wraps()) return {-coordinate.turn / 2, coordinate.turn / 2};
  Interval range;
  for (const Step& step : seen.steps) widen(range, coordinate.of(step.next_state));
  for (int i = 0; i < goal.size(); ++i) {
    if (goal.coordinates[i].index != coordinate.index) continue;
    for (const Vector& each : seen.goals) widen(range, each[i]);
  }
  return range;
}

void measure_coordinates(Task& task, const RandomSteps& seen) {
  for (Projection* projection : {&task.goal, &task.subgoal}) {
    for (Coordinate& coordinate : projection->coordinates) {
      if (!coordinate.bounds.known()) coordinate.bounds = range_of(coordinate, task.goal, seen);
      if (std::isnan(coordinate.speed)) {
        // What hardly moved must still be able to cross its range in an episode.
        coordinate.speed = std::max(seen.usual_top_speed(coordinate),
                                    2 * coordinate.bounds.radius() / task.step_limit);
      }
    }
  }
}

void measure_state_bounds(Task& task, const RandomSteps& seen) {
  for (int i = 0; i < task.state_size; ++i) {
    Interval& bounds = task.state_bounds[i];
    if (bounds.known()) continue;
    bounds = {};
    for (const Step& step : seen.steps) {
      widen(bounds, step.state[i]);
      widen(bounds, step.next_state[i]);
    }
    // Goals show where the task leads, also where random actions move nothing.
    for (const Coordinate& coordinate : task.goal.coordinates) {
      if (coordinate.index != i || coordinate.sine_index != Coordinate::kNoSine) continue;
      widen(bounds, coordinate.bounds.low);
      widen(bounds, coordinate.bounds.high);
    }
  }
}

bool has_limit_and_goal_test(const Task& task) {
  const auto has_tolerance = [](const Coordinate& each) { return !std::isnan(each.tolerance); };
  return task.step_limit != 0 && std::ranges::any_of(task.goal.coordinates, has_tolerance);
}

bool has_bounds_and_speeds(const Task& task) {
  return std::ranges::all_of(task.state_bounds, &Interval::known) &&
         std::ranges::all_of(task.goal.coordinates, &Interval::known, &Coordinate::bounds) &&
         std::ranges::all_of(task.subgoal.coordinates, [](const Coordinate& coordinate) {
           return coordinate.bounds.known() && !std::isnan(coordinate.speed);
         });
}

void check_start(const Task& task, std::uint64_t seed) {
  Vector state, goal;
  task.make_environment()->reset({seed, 0, /*training=*/true}, state, goal);
  check_point("environment's state", state, task.state_size);
  check_point("environment's goal", goal, task.goal.size());
}

}  // namespace

void measure_steps(Task& task, const RandomSteps& seen) {
  measure_coordinates(task, seen);
  measure_state_bounds(task, seen);
  if (task.may_be_walker && !task.heading.known()) {
    task.heading = find_heading(task.goal, seen.steps);
    mark_location(task);
  }
  task.goal_moves |= seen.goal_moved;
  if (task.angles.empty()) task.angles = find_angles(task, seen.steps);
  task.can_fall |= seen.fell;
  if (task.distractions.empty()) task.distractions = find_distractions(task, seen.steps);
  if (task.switches.empty()) task.switches = find_switches(task, seen.steps);
}

MeasuredTask measure(Task task, std::uint64_t seed) {
  if (task.offline) return {std::move(task)};  // measured on its log
  const Stopwatch clock;
  const std::int64_t surveyed = has_limit_and_goal_test(task) ? 0 : survey_in_place(task);
  task.validate();
  task.state_bounds.resize(task.state_size);
  if (task.subgoal.size() == 0) task.subgoal = task.goal.for_subgoals();
  if (has_bounds_and_speeds(task) && (task.effector.empty() || task.handling.known())) {
    check_start(task, seed);
    return {std::move(task), surveyed, surveyed > 0 ? clock.seconds() : 0};
  }
  RandomSteps seen = take_random_steps(task, seed);
  measure_steps(task, seen);
  measure_handling(task, seen, seed);
  task.has_context |= task.handling.object_lies_still;
  if (PlaceCells::suit(task.goal) || PlaceCells::suit(task.subgoal)) {
    task.has_context = task.has_context || has_context(task, seen, seed);
  }
  return {std::move(task), surveyed + seen.taken, clock.seconds()};
}

}  // namespace hindsight::hac

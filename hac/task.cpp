#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include <hindsight/common/options/option.h>
#include <hindsight/common/support/error.h>
#include <hindsight/common/support/stopwatch.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {
namespace {

// Many short episodes see more of the world than a few long ones.
constexpr int kProbeEpisodes = 16;
constexpr int kProbeSteps = 48;
// A random action is held for up to this long, or nothing would get up to speed.
constexpr int kLongestHold = 24;

void widen(Interval& interval, float value) {
  interval = {std::fmin(interval.low, value), std::fmax(interval.high, value)};
}

// What random actions do to a task's states and goals.
class Probe {
 public:
  explicit Probe(const Task& task) : task_(task), states_(task.state_size) {
    for (const Projection* projection : {&task.goal, &task.subgoal}) {
      for (const Coordinate& coordinate : projection->coordinates) seen_.push_back({coordinate});
    }
  }

  std::int64_t run(std::uint64_t seed) {
    const auto environment = task_.make_environment();
    Random random(seed, Purpose::kProbe);
    Vector state, next_state, goal, action(task_.action_bounds.size());
    std::int64_t steps = 0;
    for (int episode = 0; episode < kProbeEpisodes; ++episode) {
      environment->reset({random.bits(), episode, /*training=*/true}, state, goal);
      check_point("environment's state", state, task_.state_size);
      check_point("environment's goal", goal, task_.goal.size());
      for (std::size_t i = 0; i < goal.size(); ++i) widen(seen_[i].bounds, goal[i]);
      Ending ending = Ending::kNone;
      const int length = std::min(kProbeSteps, task_.step_limit);
      for (int step = 0, hold = 0; step < length && ending == Ending::kNone; ++step, ++steps) {
        if (hold-- == 0) {
          hold = random.below(kLongestHold);
          for (std::size_t i = 0; i < action.size(); ++i) {
            const Interval& bounds = task_.action_bounds[i];
            action[i] = std::clamp<float>(bounds.centre() + bounds.radius() * random.normal(),
                                          bounds.low, bounds.high);
          }
        }
        next_state = state;
        ending = environment->step(action, next_state);
        if (ending == Ending::kUnstable) continue;
        check_point("environment's state", next_state, task_.state_size);
        observe(state, next_state);
        std::swap(state, next_state);
      }
    }
    return steps;
  }

  // Fills in what `task` leaves out.
  void complete(Task& task) {
    auto seen = seen_.begin();
    for (Projection* projection : {&task.goal, &task.subgoal}) {
      for (Coordinate& coordinate : projection->coordinates) complete(coordinate, *seen++);
    }
    // Goals show where the task leads, also where random actions move nothing.
    for (const Coordinate& coordinate : task.goal.coordinates) {
      if (coordinate.sine_index != Coordinate::kNoSine) continue;
      widen(states_[coordinate.index], coordinate.bounds.low);
      widen(states_[coordinate.index], coordinate.bounds.high);
    }
    for (int i = 0; i < task.state_size; ++i) {
      if (!task.state_bounds[i].known()) task.state_bounds[i] = states_[i];
    }
  }

 private:
  struct Seen {
    Coordinate coordinate;
    Interval bounds;
    std::vector<float> changes;
  };

  void observe(const Vector& state, const Vector& next_state) {
    for (int i = 0; i < task_.state_size; ++i) {
      widen(states_[i], state[i]);
      widen(states_[i], next_state[i]);
    }
    for (Seen& seen : seen_) {
      const float value = seen.coordinate.of(next_state);
      widen(seen.bounds, value);
      seen.changes.push_back(
          std::abs(seen.coordinate.difference(value, seen.coordinate.of(state))));
    }
  }

  void complete(Coordinate& coordinate, Seen& seen) const {
    constexpr float kPi = std::numbers::pi_v<float>;
    if (seen.changes.empty())
      throw InputError(
          "the simulation is unstable from its first step; try a smaller timestep or weaker "
          "motors");
    // A subgoal coordinate that is also one of the goal's has the goals' range too.
    for (int i = 0; i < task_.goal.size(); ++i) {
      if (seen_[i].coordinate.index != coordinate.index) continue;
      widen(seen.bounds, seen_[i].bounds.low);
      widen(seen.bounds, seen_[i].bounds.high);
    }
    if (!coordinate.bounds.known()) {
      coordinate.bounds = coordinate.wraps() ? Interval{-kPi, kPi} : seen.bounds;
    }
    if (!std::isnan(coordinate.speed)) return;
    // A high quantile, since one collision can make the largest change. What hardly moved must
    // still be able to cross its range in an episode.
    const auto quantile = seen.changes.begin() + std::ssize(seen.changes) * 95 / 100;
    std::nth_element(seen.changes.begin(), quantile, seen.changes.end());
    coordinate.speed = std::max({*quantile, 2 * coordinate.bounds.radius() / task_.step_limit,
                                 std::numeric_limits<float>::epsilon()});
  }

  const Task& task_;
  std::vector<Interval> states_;
  std::vector<Seen> seen_;  // the goal's coordinates, then the subgoal's
};

bool complete(const Task& task) {
  return std::ranges::all_of(task.state_bounds, &Interval::known) &&
         std::ranges::all_of(task.goal.coordinates, &Interval::known, &Coordinate::bounds) &&
         std::ranges::all_of(task.subgoal.coordinates, [](const Coordinate& coordinate) {
           return coordinate.bounds.known() && !std::isnan(coordinate.speed);
         });
}

}  // namespace

void check_point(std::string_view name, std::span<const float> point, int size) {
  if (std::ssize(point) != size) {
    throw InputError(fmt::format("the {} has {} numbers; expected {}", name, point.size(), size));
  }
  for (int i = 0; i < size; ++i) {
    if (std::isfinite(point[i])) continue;
    throw InputError(
        fmt::format("the {} has {} at index {}; it must be finite", name, point[i], i));
  }
}

void Task::validate() const {
  if (!make_environment) throw InputError("the task has no make_environment");
  check_range("step_limit", step_limit, Range::closed(1, kMaxStepLimit));
  check_range("state_size", state_size, Range::closed(1, kMaxPointSize));
  check_range("the number of action_bounds", action_bounds.size(), Range::closed(1, kMaxPointSize));
  for (std::size_t i = 0; i < action_bounds.size(); ++i) {
    const Interval& bounds = action_bounds[i];
    if (bounds.known() && bounds.low < bounds.high) continue;
    throw InputError(fmt::format("action_bounds[{}] is [{}, {}]; expected finite low < high", i,
                                 bounds.low, bounds.high));
  }
  if (!state_bounds.empty() && std::ssize(state_bounds) != state_size) {
    throw InputError(fmt::format("state_bounds has {} intervals; expected {} or none",
                                 state_bounds.size(), state_size));
  }
  heading.validate(state_size);
  goal.validate("goal", state_size, /*needs_tolerance=*/true);
  if (subgoal.size() > 0) subgoal.validate("subgoal", state_size, /*needs_tolerance=*/false);
}

MeasuredTask measure(Task task, std::uint64_t seed) {
  const Stopwatch clock;
  task.validate();
  task.state_bounds.resize(task.state_size);
  if (task.subgoal.size() == 0) task.subgoal = task.goal;
  if (complete(task)) {
    Vector state, goal;
    task.make_environment()->reset({seed, 0, /*training=*/true}, state, goal);
    check_point("environment's state", state, task.state_size);
    check_point("environment's goal", goal, task.goal.size());
    return {std::move(task)};
  }
  Probe probe(task);
  const std::int64_t steps = probe.run(seed);
  probe.complete(task);
  return {std::move(task), steps, clock.seconds()};
}

}  // namespace hindsight::hac

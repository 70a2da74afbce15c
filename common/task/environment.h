#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace hindsight {

enum class Ending : std::int32_t {
  kNone,        // the episode goes on
  kSuccess,     // the task's goal is reached
  kTimeLimit,   // cut off; the core also applies the task's step limit itself
  kTerminated,  // over, away from the goal: a hole, a fall
  kUnstable,    // the simulation broke down; nothing is learned from this step
};

struct EpisodeKey {
  std::uint64_t seed;  // of all the episode's randomness
  std::int64_t index;  // counts from 0 in a training run, and in each evaluation
  bool training;
  int lane = 0;  // only a task with `copies` may let it matter
};

// The world that an agent acts in. A Vector that is passed in for writing may need resizing.
template <class Point>
class Environment {
 public:
  virtual ~Environment() = default;

  virtual void reset(const EpisodeKey& episode, Point& state, Point& goal) = 0;
  virtual Ending step(const Point& action, Point& state) = 0;

  // After a step that gave kSuccess: whether the episode can go on with the same goal. Only a run
  // that holds its goal asks.
  virtual bool goes_on() const { return true; }

  // Asked after each step of a task whose points are Vectors. If the step moved the goal, writes
  // the new one and gives true. An environment that wraps another passes this on.
  virtual bool move_goal(Point& /*goal*/) { return false; }

  // The fewest steps that solve the episode just reset, where known. Only evaluation asks.
  virtual std::optional<double> shortest_steps() const { return std::nullopt; }
};

// A limit or target that is never met. Options spell it "none".
inline constexpr double kNever = std::numeric_limits<double>::infinity();

struct Target {
  double success = 0.95;
  double path_ratio = kNever;  // the most that steps ÷ shortest path may average
};

// How a task is run and evaluated, whatever its spaces.
struct TaskTerms {
  std::string name = "custom";
  int step_limit = 0;

  // Any number of copies can be made, and an episode's key and actions decide all that happens in
  // it. Otherwise there is a lane for each of `copies`, and training pauses only between episodes,
  // so that make_environment may hand out views of a single instance.
  bool repeatable = true;
  // A step is dear: it takes tens of microseconds, or wears a robot. Each is then worth more
  // updates, and repeatable lanes are spread over threads.
  bool costly = false;
  // Of a task that is not repeatable: the instances that it has, one for each lane.
  int copies = 1;
  // There is a log to learn from, and no environment to play in. A step is then an update.
  bool offline = false;

  Target target;
  std::int64_t max_steps = 1'000'000;
  int validation_episodes = 100;
  std::int64_t validation_interval = 1000;
  // The steps that validation may play for each of training; by default it follows `costly`.
  std::optional<double> validation_allowance;
};

template <class Point>
struct TaskOf : TaskTerms {
  std::function<std::unique_ptr<Environment<Point>>()> make_environment;
  // For copies that can only step together. It is given each lane's action, or null where a lane
  // is idle, just before the others' environments are asked for that step.
  std::function<void(std::span<const Point* const>)> step_together;
};

}  // namespace hindsight

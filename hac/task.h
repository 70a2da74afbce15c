#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <hindsight/common/hierarchy/hierarchy.h>
#include <hindsight/common/task/environment.h>
#include <hindsight/hac/goals/projection.h>
#include <hindsight/hac/measure/observation_format.h>
#include <hindsight/hac/table/switches.h>
#include <hindsight/hac/views/categories.h>
#include <hindsight/hac/views/compass.h>
#include <hindsight/hac/views/heading.h>

namespace hindsight::hac {

struct Log;

inline constexpr int kMaxPointSize = 4096;

// A task whose states and actions are vectors. It needs make_environment, state_size and
// action_bounds; the agent measures or derives the rest where it is left out.
struct Task : TaskOf<Vector> {
  int state_size = 0;
  std::vector<Interval> action_bounds;
  Projection goal;

  // What the levels propose to each other; by default the goal's coordinates.
  Projection subgoal;
  // The usual range of each number of the state. It only scales the networks' inputs.
  std::vector<Interval> state_bounds;
  // For a walker whose goal starts with its `location`, and that moves alike in every direction.
  Heading heading;
  // Whether measuring looks for a heading that is left out, and marks the location that it finds.
  bool may_be_walker = true;
  // The state's numbers that a level 0 under a table does not see.
  std::vector<int> distractions;
  // A table on top learns its ways apart for each setting of these, and the levels below do not see
  // them. Measuring looks for them if they are left out.
  std::vector<Switch> switches;
  // Where the state holds angles, such as the way that a wheeled robot faces.
  std::vector<Angle> angles;
  // The way to a goal depends on more than where the body is, so `top=auto` takes no table.
  bool has_context = false;
  // Episodes can end away from the goal. Measuring sets it if random actions made one do so.
  bool can_fall = false;
  // Whether an episode goes on after a success, with the same goal; `hold=auto` follows it. Empty
  // for an outside environment that has shown no success yet.
  std::optional<bool> goes_on = false;

  // Where the goal's numbers are an object's place: the state's numbers that are the place of what
  // moves it, matching the goal's first ones. Measuring looks for them if they are left out.
  std::vector<int> effector;
  bool may_move_object = true;
  // What measuring found out about the object and its effector.
  struct Handling {
    bool object_lies_still = false;  // random actions hardly move the goal's numbers
    float contact = kDerive;         // from the effector to the object, when that starts to move
    float speed = kDerive;          // the most that one of the effector's numbers changes in a step
    std::vector<int> tool_actions;  // those that do not move the effector, such as fingers
    std::vector<int> still;         // the state's numbers that actions do not move directly

    bool known() const { return !std::isnan(contact); }
  } handling;

  // Goals move during an episode; see Environment::move_goal. Measuring sets it if one did.
  bool goal_moves = false;
  // Each number of an action is a whole one within its bounds, and names a choice.
  bool discrete_actions = false;
  // The state's numbers that name kinds.
  std::vector<Category> categories;
  // The environment gives states and goals with this applied already.
  ObservationFormat format;

  // Episodes to learn from before the first step, and beside all later ones.
  std::shared_ptr<const Log> log;
  // The checkpoint of a run with the same body, whose lower levels this one starts with.
  std::optional<Archive> start_from;

  // What the paper's preset takes from the task: the authors' settings, where they differ.
  struct Paper {
    double action_noise = 0.1;
    double subgoal_noise = 0.1;
    double random_actions = 0.2;
    int horizon_at_two_levels = 25;
    std::vector<Coordinate> subgoal;  // follow the task's own
  } paper;

  // Sets the format's origins from the state's, which are none if all are zero.
  void set_origin(std::vector<double> state_origin);

  void validate_spaces() const;
  void validate() const;
};

// Throws an InputError unless `point` has `size` finite numbers.
void check_point(std::string_view name, std::span<const float> point, int size);
void check_numbers(std::string_view name, std::span<const double> point, int size);

// A task with no bounds or speeds left out, and what it cost to find them.
struct MeasuredTask {
  Task task;
  std::int64_t steps = 0;
  double seconds = 0;
};

// Validates the task and its environment. Where the step limit, the goal's coordinates, tolerances,
// bounds or speeds are left out, it tries episodes of random actions, which count as training
// steps.
MeasuredTask measure(Task task, std::uint64_t seed);

}  // namespace hindsight::hac

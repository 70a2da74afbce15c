#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <hindsight/common/options/options.h>
#include <hindsight/hac/choosers/chooser.h>
#include <hindsight/hac/settings.h>
#include <hindsight/hac/stack/early_ends.h>
#include <hindsight/hac/stack/space.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {

struct Lessons;

// A stack of levels with every number resolved: all that the learner reads.
struct Plan {
  Options options;
  Settings settings;  // only gamma and hold may stay empty, to follow the level or the world
  Space space;        // each level's goal space and view
  std::vector<MakeChooser> choosers;

  // Updates wait until the top level is owed this many, so that threads meet seldom and weights
  // stay in cache. Levels that read each other's networks take turns, from the lowest up.
  struct Round {
    double updates = 8;
    bool side_by_side = true;
  } round;
  bool reaches_subgoals = true;  // else a subgoal is only a direction
  EarlyEnds early_ends;
  std::optional<double> validation_allowance;  // unless the task has its own

  std::shared_ptr<const Lessons> lessons;  // null without a log
  // The lowest levels, where they come from another run, and the steps before they learn on.
  struct Inherited {
    int levels = 0;
    int settling_steps = 0;
  } inherited;

  double bytes = 0;                // of replay and networks, once replay is full
  std::vector<std::string> notes;  // for people, a line each: what was chosen, and why
};

// Declares a stack for a measured task.
using Planner = std::function<Plan(const Task&, const Options&)>;

// HAC's stack.
Plan make_plan(const Task& task, const Options& options, const Settings& settings);

// Resolves `hold`, as far as the task has shown what follows a success.
void plan_holding(const Task& task, Plan& plan);

// Sets the plan's replay_steps, if open, and its bytes, with `networks` networks a level. More than
// the limit is an InputError.
void plan_memory(Plan& plan, int networks);

}  // namespace hindsight::hac

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <hindsight/hac/plan/plan.h>

namespace hindsight::hac {

// What one kind of top level makes of a task. make_plan() adds what all kinds share.
struct Outline {
  // What a level below the top is asked for.
  struct Subgoals {
    Projection space;
    Vector reach;  // how far each coordinate may lie from the state
  };

  Options options;  // resolved
  Hierarchy hierarchy;
  std::vector<Subgoals> subgoals;
  MakeChooser top;
  Plan::Round round;
  EarlyEnds early_ends;
  std::optional<double> validation_allowance;
  Settings defaults = Settings::usual();  // for the settings that were left open
  // A discount nearer to 1 than this many attempts leaves too little between actions to learn from.
  int longest_effective_horizon = 100;
  std::vector<std::string> notes;
  // Changes the plan's levels where they are not of the usual kind.
  std::function<void(Plan&)> finish;
};

// The paper's HAC: networks all the way up.
Outline network_outline(const Task& task, const Options& options, const Settings& settings);

// One level, which learns from hindsight goals alone.
Outline flat_outline(const Task& task, const Options& options, const Settings& settings);

// Level 0 moves an effector, and a network on top says where to, relative to the object. `task`
// must outlive the outline.
Outline effector_outline(const Task& task, const Options& options, const Settings& settings);

// A table over cells, above networks.
Outline table_outline(const Task& task, const Options& options, const Settings& settings);
// Whether a task's measurements speak for one.
bool table_suits(const Task& task);

}  // namespace hindsight::hac

#pragma once

#include <vector>

#include <hindsight/hac/logs/log.h>
#include <hindsight/hac/plan/plan.h>

namespace hindsight::hac {

// What a stack is to learn from a log. None of it is saved: a run that is taken up again makes it
// anew from the same log.
struct Lessons {
  Log log;                            // cut at its jumps; a table is told of all of it
  std::vector<PastEpisode> stored;    // for the networks: an even sample, if replay holds no more
  std::vector<PastEpisode> held_out;  // from the networks, to measure their error on
  bool offline = false;               // no environment follows
  int updates = 0;                    // of each network, before any step in an environment
};

// Gives a plan the lessons of the task's log.
void add_lessons(Plan& plan, const Task& task);

// HAC's stack for a task that has only a log: a table above one network where the goal is a place
// in a plane, and otherwise one network.
Plan plan_offline(const Task& task, const Options& options, const Settings& settings);

}  // namespace hindsight::hac

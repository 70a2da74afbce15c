#pragma once

#include <hindsight/hac/logs/log.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {

// A task that has a log in place of an environment:
//
//   hac::Agent agent(hac::offline_task(log, {.goal = {{{0, 0.5F}, {1, 0.5F}}}}));
//   agent.train();
//
// `known` needs the goal's coordinates with their tolerances. All else that it leaves out is
// measured on the log.
Task offline_task(Log log, Task known);

}  // namespace hindsight::hac

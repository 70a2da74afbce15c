#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <hindsight/hac/measure/step_checker.h>

namespace hindsight::hac {

// What a caller may know of a goal test without knowing where the state holds the goal.
struct GoalHints {
  Numbers tolerances;  // one for each of the goal's numbers, or none
  std::optional<Projection::Region> region;
};

struct Survey {
  Task task;  // ready for an agent
  Assumptions assumptions;
  std::int64_t steps = 0;
  std::vector<std::string> notes;  // where the figures came from
};

// Finds out what an environment asks for. `task` needs state_size and action_bounds; step_limit,
// the goal's coordinates and their tolerances are derived where they are left out. Numbers far from
// zero get an origin, from which any bounds in `task` count. An environment that cannot be learned
// or judged truthfully is an InputError.
Survey survey(const std::shared_ptr<GoalEnvironment>& environment, Task task,
              const GoalHints& hints = {});

// The same for a task's own environment, which tells success by its endings. Gives the steps taken.
std::int64_t survey_in_place(Task& task);

}  // namespace hindsight::hac

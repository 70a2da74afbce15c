#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <hindsight/common/support/error.h>
#include <hindsight/hierq/task.h>

namespace hindsight::hierq {

Task discrete_task(int states, int actions, int step_limit,
                   std::function<std::unique_ptr<Environment<int>>()> make_environment) {
  const std::int64_t moves = std::int64_t{states} * actions;
  Task task;
  task.states = states;
  task.actions = actions;
  task.step_limit = step_limit;
  task.make_environment = std::move(make_environment);
  task.max_steps = std::max<std::int64_t>(2000 * moves, 500'000);
  // Twice for each replay of a large task.
  task.validation_interval =
      std::max<std::int64_t>(std::min(moves * states / 2000, moves * 3 / 4), 50);
  return task;
}

void StateSpace::refuse(const char* name, int state) const {
  throw InputError(fmt::format("{} is {}; expected a state from 0 to {}", name, state, states - 1));
}

}  // namespace hindsight::hierq

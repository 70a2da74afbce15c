#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <hindsight/hac/logs/log.h>
#include <hindsight/hac/measure/random_steps.h>

namespace hindsight::test {

// Rows of a log in the making.
struct Recording {
  Vector states;
  Vector actions;
  std::vector<std::int64_t> ends;
  std::int64_t rows = 0;

  void add(const Vector& state, const Vector& action) {
    states.insert(states.end(), state.begin(), state.end());
    actions.insert(actions.end(), action.begin(), action.end());
    ++rows;
  }
  void end_episode() { ends.push_back(rows - 1); }

  // In a plane, by steps of about 0.1. The episode is not ended.
  void walk(const Vector& from, const Vector& to) {
    const int steps =
        static_cast<int>(std::lround(std::hypot(to[0] - from[0], to[1] - from[1]) * 10));
    const Vector step{(to[0] - from[0]) / steps, (to[1] - from[1]) / steps};
    for (int i = 0; i <= steps; ++i) {
      add({from[0] + i * step[0], from[1] + i * step[1]}, {10 * step[0], 10 * step[1]});
    }
  }

  hac::Log log() const {
    const auto kept = std::make_shared<Recording>(*this);
    hac::Log log = hac::Log::of_rows(kept->states, kept->actions, kept->ends);
    log.owner = kept;
    return log;
  }
};

// Short episodes of random actions.
inline Recording wander(const hac::Task& task, int episodes, int steps) {
  const auto environment = task.make_environment();
  Random random(1);
  Recording recording;
  Vector state, goal;
  for (int episode = 0; episode < episodes; ++episode) {
    environment->reset({random.bits(), episode, /*training=*/true}, state, goal);
    hac::RandomActions actions(task, random);
    Ending ending = Ending::kNone;
    for (int step = 0; step < steps && ending != Ending::kTerminated; ++step) {
      const Vector& action = actions.next();
      recording.add(state, action);
      ending = environment->step(action, state);
    }
    recording.add(state, actions.next());
    recording.end_episode();
  }
  return recording;
}

}  // namespace hindsight::test

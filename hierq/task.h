#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <hindsight/common/options/options.h>
#include <hindsight/common/task/environment.h>

namespace hindsight::hierq {

// Tables hold a state or an action in 16 bits, and keep one value for "none".
inline constexpr int kMaxStates = 65'535;
inline constexpr int kMaxActions = 4096;

// States, goals and actions are numbered from 0, and a goal is a state.
struct Task : TaskOf<int> {
  int states = 0;
  int actions = 0;

  // What the user should hear about options that do not suit the task. The learner does not ask.
  std::function<std::vector<std::string>(const Options&)> warnings;

  // Set-up that takes time, such as deriving the target. An agent runs it once it knows that the
  // task fits in memory, and passes the result on to the user as a note.
  std::function<std::string(TaskTerms&)> calibrate;
};

// A task with a budget and a validation schedule to suit its size.
Task discrete_task(int states, int actions, int step_limit,
                   std::function<std::unique_ptr<Environment<int>>()> make_environment);

// The goal space of every level.
struct StateSpace {
  using Point = int;

  int states = 0;

  static bool reached(int /*level*/, int state, int goal) { return state == goal; }
  static void achieved(int /*level*/, int state, int& goal) { goal = state; }

  // For numbers that come from an environment or a caller.
  void check(const char* name, int state) const {
    if (state < 0 || state >= states) refuse(name, state);
  }

 private:
  [[noreturn]] void refuse(const char* name, int state) const;
};

}  // namespace hindsight::hierq

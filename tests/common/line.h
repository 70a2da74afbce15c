#pragma once

#include <cstdlib>
#include <memory>
#include <optional>

#include <hindsight/common/task/environment.h>

namespace hindsight::test {

// The whole numbers. The task's goal must be met exactly, and a subgoal within `tolerance`.
struct LineSpace {
  using Point = int;

  int top = 0;
  int tolerance = 0;

  bool reached(int level, int state, int goal) const {
    return std::abs(state - goal) <= (level == top ? 0 : tolerance);
  }
  static void achieved(int /*level*/, int state, int& goal) { goal = state; }
};

// A walk from 0, in which an action is the distance to move.
struct Line {
  int goal = 99;
  int step_limit = 99;
  std::optional<int> hole;    // ends the episode
  std::optional<int> glitch;  // makes the simulation unstable

  Ending ending_at(int state) const {
    if (state == goal) return Ending::kSuccess;
    if (state == hole) return Ending::kTerminated;
    return state == glitch ? Ending::kUnstable : Ending::kNone;
  }

  TaskOf<int> task() const;
};

class LineWalk final : public Environment<int> {
 public:
  explicit LineWalk(const Line& line) : line_(line) {}

  void reset(const EpisodeKey& /*episode*/, int& state, int& goal) override {
    state = position_ = 0;
    goal = line_.goal;
  }

  Ending step(const int& action, int& state) override {
    state = position_ += action;
    return line_.ending_at(state);
  }

  std::optional<double> shortest_steps() const override { return std::abs(line_.goal); }

 private:
  Line line_;
  int position_ = 0;
};

inline TaskOf<int> Line::task() const {
  TaskOf<int> result;
  result.step_limit = step_limit;
  result.make_environment = [line = *this] { return std::make_unique<LineWalk>(line); };
  return result;
}

}  // namespace hindsight::test

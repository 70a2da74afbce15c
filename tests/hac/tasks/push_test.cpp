#include <algorithm>
#include <cmath>
#include <complex>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <hindsight/hac/mujoco/robot.h>

#ifdef HINDSIGHT_HAS_MUJOCO

namespace hindsight::hac {
namespace {

using Place = std::complex<float>;

Place finger(const Vector& state) { return {state[0], state[1]}; }
Place block(const Vector& state) { return {state[2], state[3]}; }

// Goes round the block until it is behind it, and then pushes.
Vector scripted(const Vector& state, const Vector& goal) {
  const Place behind = block(state) - Place(goal[0], goal[1]);
  const Place here = finger(state) - block(state);
  const float turn = std::arg(behind / here);
  const float radius = std::abs(turn) < 0.3F ? 0.03F : 0.075F;
  const Place way = std::polar(radius, std::arg(here) + std::clamp(turn, -0.4F, 0.4F)) - here;
  const Place velocity = way * std::min(20.0F, 0.4F / std::abs(way));
  return {velocity.real(), velocity.imag()};
}

class Push : public testing::Test {
 protected:
  Task task_ = mujoco_task("push");
  std::unique_ptr<Environment<Vector>> table_ = task_.make_environment();
  Vector state_;
  Vector goal_;
};

TEST_F(Push, TheBlockStartsClearOfTheFingerAndLiesStill) {
  EXPECT_THAT(task_.effector, testing::ElementsAre(0, 1));
  for (int episode = 0; episode < 200; ++episode) {
    table_->reset({Random(episode).bits(), episode, true}, state_, goal_);
    const Place start = block(state_);
    EXPECT_GE(std::abs(finger(state_) - start), 0.0699);
    table_->step({0, 0}, state_);
    EXPECT_EQ(block(state_), start);
  }
}

TEST_F(Push, AScriptSolvesIt) {
  int successes = 0;
  for (int episode = 0; episode < 100; ++episode) {
    table_->reset({Random(episode).bits(), episode, false}, state_, goal_);
    Ending ending = Ending::kNone;
    for (int step = 0; step < task_.step_limit && ending == Ending::kNone; ++step) {
      ending = table_->step(scripted(state_, goal_), state_);
    }
    successes += ending == Ending::kSuccess;
  }
  EXPECT_GE(successes, 98);
}

}  // namespace
}  // namespace hindsight::hac

#endif

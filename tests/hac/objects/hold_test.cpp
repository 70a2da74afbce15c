// Goals that are judged at an episode's last step.
#include <memory>

#include <gmock/gmock.h>

#include <hindsight/hac/agent.h>

#include "hac/learning.h"

namespace hindsight::hac {
namespace {

// Its first number is the step, whatever is done. An episode's index picks what happens.
class Conveyor final : public Environment<Vector> {
 public:
  enum Fate { kPassesThrough, kEndsThere, kCrashes, kStartsThere };

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    fate_ = episode.index % 4;
    state = {0};
    goal = goal_ = {fate_ == kStartsThere ? 0.0F : fate_ == kEndsThere ? 10.0F : 5.0F};
  }

  Ending step(const Vector& /*action*/, Vector& state) override {
    if (fate_ == kCrashes) return Ending::kTerminated;
    return ++state[0] == goal_[0] ? Ending::kSuccess : Ending::kNone;
  }

 private:
  std::int64_t fate_ = 0;
  Vector goal_;
};

Task conveyor() {
  Task task{.state_size = 1, .action_bounds = {{-1, 1}}, .goal = {{{.tolerance = 0.5F}}}};
  task.step_limit = 10;
  task.make_environment = [] { return std::make_unique<Conveyor>(); };
  return task;
}

TEST(Hold, OnlyTheLastStepCounts) {
  const Evaluation held = Agent(conveyor(), {}, Settings{.hold = true}).evaluate({.episodes = 8});
  EXPECT_EQ(held.success_rate(), 0.25);
  EXPECT_EQ(held.touched_rate(), 0.5);
  EXPECT_EQ(held.timeout_rate(), 0.5);
  EXPECT_EQ(held.crash_rate(), 0.25);
  EXPECT_EQ(held.started_solved(), 2);
}

TEST(Hold, ATasksOwnEpisodesEndAtTheFirstTouch) {
  const Evaluation touched = Agent(conveyor()).evaluate({.episodes = 8});
  EXPECT_EQ(touched.success_rate(), 0.5);
  EXPECT_EQ(touched.touched_rate(), 0.5);
}

TEST(Hold, StayingIsValuedOnceAnEpisodeHasGoneOn) {
  Task task = conveyor();
  task.goes_on.reset();
  Agent agent(task);
  EXPECT_FALSE(agent.space().levels.back().valuation.stays);
  agent.train({.max_steps = 400, .target_success = kNever});
  EXPECT_TRUE(agent.space().levels.back().valuation.stays);
}

TEST(Hold, LeavingTheGoalCostsAgain) {
  const Valuation staying{.gamma = 0.9F, .lowest = -10, .stays = true};
  EXPECT_EQ(outcome(staying, /*reached=*/true, /*terminated=*/false), (Outcome{0, 0.9F}));
  EXPECT_EQ(outcome(staying, /*reached=*/true, /*terminated=*/true), (Outcome{-10, 0}));
}

TEST(Hold, EveryKindOfStackLearnsToStay) {
  for (const int levels : {1, 2}) {
    Agent agent(test::Arena{.step_limit = 60}.task(), {.levels = levels, .threads = 1},
                Settings{.hold = true});
    test::expect_learns(agent, 6000);
    EXPECT_EQ(agent.evaluate().mean_steps(), 60);
  }
}

}  // namespace
}  // namespace hindsight::hac

#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <hindsight/hac/agent.h>
#include <hindsight/hac/stack/diagnosis.h>

#include "hac/arena.h"
#include "support/scratch.h"

namespace hindsight::hac {
namespace {

using testing::HasSubstr;

// Scripted episodes of a point on a line, with a tolerance of 0.5 at both levels.
class Diagnosed : public testing::Test {
 protected:
  static Space line() {
    const LevelSpace level{.goal = {{{.index = 0, .tolerance = 0.5F}}}};
    return {.hierarchy = {.levels = 2}, .levels = {level, level}, .state_numbers = 1};
  }

  // Each step is an attempt of both levels.
  void play(int episodes, const Vector& path, float goal, Ending ending,
            Result result = Result::kReached) {
    for (int episode = 0; episode < episodes; ++episode) {
      for (std::size_t step = 1; step < path.size(); ++step) {
        const Vector from = {path[step - 1]};
        const Vector to = {path[step]};
        const Ending end = step + 1 == path.size() ? ending : Ending::kNone;
        diagnosis_.record(0, {0, from, to, to, to, 1, Result::kPrimitive, true, true, end});
        diagnosis_.record(0, {1, from, to, to, {goal}, 1, result, true, false, end});
      }
      diagnosis_.end_episode(0, ending);
    }
  }

  Space space_ = line();
  Diagnosis diagnosis_{space_, 1, /*judges_subgoals=*/true};
};

TEST_F(Diagnosed, SuccessesAndOneFailureSayNothing) {
  play(1, {0, 1, 2}, 1, Ending::kTerminated);
  EXPECT_EQ(diagnosis_.text(), "");
  play(20, {0, 1, 2}, 2, Ending::kSuccess);
  EXPECT_EQ(diagnosis_.text(), "");
}

TEST_F(Diagnosed, Crashes) {
  play(5, {0, 1, 2, 3}, 1, Ending::kTerminated);
  EXPECT_EQ(diagnosis_.text(),
            "100% of recent episodes end in a crash or a fall, after 3 steps on average");
}

TEST_F(Diagnosed, TheTimeLimitAndNoLongerCrashes) {
  play(50, {0, 1, 2}, 1, Ending::kTerminated);
  play(300, {0, 1, 2}, 1, Ending::kTimeLimit);
  EXPECT_EQ(diagnosis_.text(), "100% of recent episodes end at the time limit");
}

TEST_F(Diagnosed, AHeldGoalThatIsLeftAgain) {
  space_.hierarchy.holds_goal = true;
  play(5, {0, 1, 2}, 1, Ending::kTimeLimit);
  EXPECT_EQ(diagnosis_.text(), "100% of recent episodes reach the goal but do not stay there");
}

TEST_F(Diagnosed, GoalNumbersThatNeverMove) {
  play(1, {0, 4}, 4, Ending::kSuccess);
  play(300, {1, 1.2F, 1.4F}, 3, Ending::kTimeLimit);
  EXPECT_EQ(diagnosis_.text(),
            "100% of recent episodes never move the goal's numbers by more than the tolerance; "
            "100% of recent episodes end at the time limit");
}

TEST_F(Diagnosed, MissedSubgoalsUnlessTheTopKnowsBetter) {
  play(40, {0, 1, 2}, 2, Ending::kSuccess, Result::kMissed);
  EXPECT_EQ(diagnosis_.text(), "100% of recent subgoals are missed by level 0, even without noise");
  EXPECT_EQ(diagnosis_.text("no way"), "no way");
}

TEST_F(Diagnosed, GoalsOutsideAllThatWasVisitedInTheWorldsOwnNumbers) {
  space_.format.goal_origin = {5000};
  play(5, {0, 1, 2}, 2.4F, Ending::kTimeLimit);
  EXPECT_EQ(diagnosis_.text(), "100% of recent episodes end at the time limit");
  play(300, {0, 1, 2}, 7, Ending::kTimeLimit);
  EXPECT_THAT(diagnosis_.text(),
              HasSubstr("100% of recent goals lie outside all that was visited: goal[0] was 5007, "
                        "and that number has only been from 5000 to 5002"));
}

TEST(Diagnosis, IsTheMessageOfAnUnsolvedRunAndSurvivesAStop) {
  const auto agent = [] {
    return Agent(test::sealed_room().task(), {.levels = 1, .threads = 1},
                 Settings{.updates_per_step = 0.01});
  };
  const std::string message = agent().train({.max_steps = 4000}).message;
  EXPECT_THAT(message, HasSubstr("goals lie outside all that was visited"));
  EXPECT_THAT(message, HasSubstr("end at the time limit"));

  Agent stopped = agent();
  stopped.train({.max_steps = 3850});
  const test::Scratch scratch;
  stopped.save_checkpoint(scratch / "checkpoint");
  Agent resumed = agent();
  resumed.load_checkpoint(scratch / "checkpoint");
  EXPECT_EQ(resumed.train({.max_steps = 4000}).message, message);
}

}  // namespace
}  // namespace hindsight::hac

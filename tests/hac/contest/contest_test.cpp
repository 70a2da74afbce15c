// Which stack is planned, and when another takes over.
#include <filesystem>

#include <gmock/gmock.h>

#include <hindsight/common/support/file.h>
#include <hindsight/hac/agent.h>
#include <hindsight/hac/contest/turns.h>

#include "hac/learning.h"

namespace hindsight::hac {
namespace {

using testing::Contains;
using testing::HasSubstr;

// The share of 1,000 validations, one every 1,000 steps, that fall to the second stack. Each stack
// gives its success rate and what it has explored, from the steps that it has trained itself.
template <class First, class Second>
double rivals_share(const First& first, const Second& second) {
  Turns turns(8000);
  std::array<int, 2> thousands{};
  for (std::int64_t steps = 1000; steps <= 1'000'000; steps += 1000) {
    const int own = ++thousands[turns.active()];
    const auto [rate, explored] = turns.active() == 0 ? first(own) : second(own);
    turns.on_validation(steps, rate, explored);
  }
  return thousands[1] / 1000.0;
}

auto stuck_at(double rate) {
  return [rate](int /*thousands*/) { return std::pair(rate, 0.0); };
}

TEST(Turns, AStackThatIsGoodOrStillExploresIsLeftAlone) {
  EXPECT_EQ(rivals_share(stuck_at(0.9), stuck_at(1)), 0);
  EXPECT_EQ(rivals_share([](int own) { return std::pair(0.0, 1.0 * own); }, stuck_at(1)), 0);
}

TEST(Turns, ABetterRivalTakesTheLead) {
  EXPECT_GT(rivals_share(stuck_at(0.4), stuck_at(0.9)), 0.98);
}

TEST(Turns, AWorseRivalCostsLittle) {
  const double share = rivals_share(stuck_at(0.6), stuck_at(0.2));
  EXPECT_GT(share, 0);
  EXPECT_LT(share, 0.2);
}

TEST(Choice, FollowsTheMeasurementsAndSaysWhy) {
  const Agent plane(test::divided_room().task());
  EXPECT_THAT(plane.plan().notes,
              Contains(HasSubstr("2 levels, since the goal is a place in a plane")));
  const Agent dial(test::dial().task());
  EXPECT_THAT(dial.plan().notes, Contains(HasSubstr("1 level, since")));
  EXPECT_TRUE(*dial.settings().rival);
}

TEST(Choice, ANumberOfLevelsIsKept) {
  for (const int levels : {1, 2, 3}) {
    const Agent agent(test::dial().task(), {.levels = levels});
    EXPECT_EQ(agent.options().levels, levels);
    EXPECT_FALSE(*agent.settings().rival);
  }
}

// A table whose level 0 is never updated.
Agent hopeless(int threads = 1) {
  return Agent(test::Arena{.step_limit = 50}.task(), {.threads = threads},
               Settings{.updates_per_step = 0});
}

TEST(Contest, OneLevelTakesOverFromAStackThatStalls) {
  Agent agent = hopeless();
  const Summary summary = agent.train({.max_steps = 60'000});
  EXPECT_TRUE(summary.solved);
  EXPECT_EQ(summary.levels, 1);
  EXPECT_THAT(summary.takeover, HasSubstr("one level"));
  EXPECT_EQ(agent.policy().hierarchy().levels, 1);
  EXPECT_EQ(agent.options().levels, 2) << "a stored config must plan the first stack again";
}

TEST(Contest, ARivalThatGivesUpDoesNotEndTheRun) {
  test::Arena arena = test::sealed_room();
  arena.step_limit = 100;
  Task task = arena.task();
  task.has_context = true;
  Agent agent(task, {.threads = 1}, Settings{.updates_per_step = 0});
  EXPECT_EQ(agent.train({.max_steps = 80'000}).steps, 80'000);
}

TEST(Contest, AStopAfterTheHandoverChangesNothing) {
  const std::filesystem::path folder = testing::TempDir();
  Agent straight = hopeless(/*threads=*/2);
  const std::int64_t steps = straight.train({.max_steps = 60'000}).steps;
  straight.save_policy(folder / "straight");

  Agent stopped = hopeless();
  stopped.train({.max_steps = steps - 500});
  stopped.save_checkpoint(folder / "stopped");
  Agent resumed = hopeless();
  resumed.load_checkpoint(folder / "stopped");
  EXPECT_EQ(resumed.train({.max_steps = 60'000}).steps, steps);
  resumed.save_policy(folder / "resumed");
  EXPECT_EQ(read_file(folder / "resumed", 1 << 20), read_file(folder / "straight", 1 << 20));
}

}  // namespace
}  // namespace hindsight::hac

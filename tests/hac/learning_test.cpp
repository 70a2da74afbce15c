// Short learning runs of networks all the way up.
#include "hac/learning.h"

#include <hindsight/hac/agent.h>
#include <hindsight/hac/tasks/mountain_car.h>
#include <hindsight/hac/tasks/point_maze.h>

namespace hindsight::hac {
namespace {

using test::expect_learns;

Agent networks(const Task& task, int levels) {
  return Agent(task, {.levels = levels, .seed = 1, .threads = 1}, Settings{.top = Top::kNetwork});
}

class Learning : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Levels, Learning, testing::Values(2, 3, 4),
                         testing::PrintToStringParamName());

TEST_P(Learning, SolvesTheUMaze) {
  Agent agent = networks(point_maze("u"), GetParam());
  EXPECT_LT(agent.evaluate().success_rate(), 0.5);
  expect_learns(agent, 18'000);
}

TEST_P(Learning, SolvesMountainCar) {
  Agent agent = networks(mountain_car(), GetParam());
  expect_learns(agent, 8000);
}

TEST(OneLevel, SolvesTheUMaze) {
  Agent agent = networks(point_maze("u"), 1);
  expect_learns(agent, 25'000);
}

// Only the batch is smaller than the paper's, which would take ten times as long.
TEST(PaperPreset, LearnsToReachAPoint) {
  Settings settings = Settings::of(Preset::kPaper);
  settings.batch_size = 64;
  Agent agent(test::Arena{.radius = 0.6F, .tolerance = 0.15F, .step_limit = 20}.task(),
              {.levels = 2, .preset = Preset::kPaper, .seed = 1, .threads = 1}, settings);
  EXPECT_LT(agent.evaluate().success_rate(), 0.5);
  expect_learns(agent, 6000);
}

}  // namespace
}  // namespace hindsight::hac

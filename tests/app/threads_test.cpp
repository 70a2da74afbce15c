// Each way in which the program uses threads, briefly, for ThreadSanitizer to watch.
#include <string>

#include <gtest/gtest.h>

#include <hindsight/hac/agent.h>
#include <hindsight/hac/mujoco/robot.h>

#include "workspace.h"

namespace hindsight::app {
namespace {

class Threads : public Workspace {
 protected:
  static void expect_policy_of_one_thread(const std::string& arguments) {
    ok("train " + arguments + " --threads 1 --out one");
    ok("train " + arguments + " --threads 2 --out two");
    EXPECT_TRUE(same_policy("one", "two"));
  }
};

TEST_F(Threads, LevelsAndShardsOfHac) {
  expect_policy_of_one_thread("point-maze --max-steps 400 --set step_limit=20 --set top=network");
}

TEST_F(Threads, ATableAboveANetwork) {
  expect_policy_of_one_thread("point-maze --max-steps 400 --set step_limit=20 --set top=table");
}

TEST_F(Threads, LevelsOfHiro) {
  expect_policy_of_one_thread(
      "point-maze --levels 2 --max-steps 200 --set learner=hiro --set step_limit=20");
}

TEST_F(Threads, SweepsOfHierQ) {
  std::string map;
  for (int row = 0; row < 40; ++row) map += std::string(40, '.') + "\n";
  write("hall.txt", map);
  expect_policy_of_one_thread(
      "grid --map hall.txt --max-steps 3000 --set step_limit=100 --set replay_interval=1000");
}

#ifdef HINDSIGHT_HAS_MUJOCO
TEST_F(Threads, LanesOfARobot) {
  hac::Task task = hac::mujoco_task("ur5-reacher");
  task.step_limit = 5;
  task.costly = true;
  EXPECT_EQ(hac::Agent(task, {.threads = 2}).train({.max_steps = 200}).steps, 200);
}
#endif

TEST_F(Threads, RunsOfAComparison) {
  ok("compare four-rooms --levels 1,2 --seeds 3 --threads 2 --out both");
  EXPECT_GE(lines("both/summary.csv").size(), 3);
}

}  // namespace
}  // namespace hindsight::app

// What the core and the learners assume of every continuous task.
#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <hindsight/hac/mujoco/robot.h>
#include <hindsight/hac/tasks/mountain_car.h>
#include <hindsight/hac/tasks/point_maze.h>

namespace hindsight::hac {
namespace {

constexpr int kSteps = 60;

struct Episode {
  Vector goal;
  std::vector<Vector> states;
  std::vector<Ending> endings;

  bool operator==(const Episode&) const = default;
};

Task task_named(const std::string& name) {
  if (name == "mountain-car") return mountain_car();
  if (named_maze(name)) return point_maze(name);
  return mujoco_task(name == "example" ? HINDSIGHT_EXAMPLES "/robot/arm.toml" : name);
}

class Conformance : public testing::TestWithParam<std::string> {
 protected:
  // Each action is `strength` times a corner of the action bounds, held for ten steps.
  Episode play(Environment<Vector>& environment, std::uint64_t seed, int steps = kSteps,
               float strength = 1) const {
    Episode episode;
    Vector state, action(task_.action_bounds.size());
    environment.reset({seed, 0, /*training=*/true}, state, episode.goal);
    episode.states.push_back(state);
    Random random(seed);
    for (int step = 0; step < steps; ++step) {
      for (std::size_t i = 0; i < action.size() && step % 10 == 0; ++i) {
        const Interval& bounds = task_.action_bounds[i];
        action[i] = bounds.centre() + strength * bounds.radius() * (random.chance(0.5) ? 1 : -1);
      }
      episode.endings.push_back(environment.step(action, state));
      episode.states.push_back(state);
      if (episode.endings.back() != Ending::kNone) break;
    }
    return episode;
  }

  Task task_ = task_named(GetParam());
  std::unique_ptr<Environment<Vector>> environment_ = task_.make_environment();
};

TEST_P(Conformance, StatesAndGoalsAreFiniteAndOfTheDeclaredSize) {
  task_.validate();
  const Episode episode = play(*environment_, 1);
  EXPECT_NO_THROW(check_point("goal", episode.goal, task_.goal.size()));
  for (const Vector& state : episode.states) {
    EXPECT_NO_THROW(check_point("state", state, task_.state_size));
  }
  EXPECT_EQ(std::ranges::count(episode.endings, Ending::kUnstable), 0);
  EXPECT_NE(episode.states.front(), episode.states.back());
}

TEST_P(Conformance, EpisodesDifferAndNeverStartSolved) {
  std::set<std::pair<Vector, Vector>> seen;
  for (int index = 0; index < 200; ++index) {
    Vector state, goal;
    environment_->reset({Random(index).bits(), index, /*training=*/index % 2 == 0}, state, goal);
    EXPECT_FALSE(task_.goal.reached(state, goal));
    seen.emplace(state, goal);
  }
  EXPECT_EQ(seen.size(), 200);
}

TEST_P(Conformance, UsedAndFreshEnvironmentsAgreeAfterASeededReset) {
  play(*environment_, 1);
  EXPECT_EQ(play(*environment_, 2), play(*task_.make_environment(), 2));
}

TEST_P(Conformance, EnvironmentsShareNoState) {
  Vector state, goal;
  environment_->reset({3, 0, /*training=*/true}, state, goal);
  const Vector still(task_.action_bounds.size());
  environment_->step(still, state);
  const Vector undisturbed = state;

  environment_->reset({3, 0, /*training=*/true}, state, goal);
  play(*task_.make_environment(), 4);
  environment_->step(still, state);
  EXPECT_EQ(state, undisturbed);
}

// One task of each kind of environment, whose goal random actions reach now and then.
class Reaching : public Conformance {};

TEST_P(Reaching, SuccessIsExactlyReachingTheGoal) {
  int successes = 0;
  for (int seed = 0; seed < 100; ++seed) {
    const Episode episode = play(*environment_, seed, task_.step_limit);
    for (std::size_t step = 0; step < episode.endings.size(); ++step) {
      ASSERT_EQ(episode.endings[step] == Ending::kSuccess,
                task_.goal.reached(episode.states[step + 1], episode.goal));
    }
    successes += episode.endings.back() == Ending::kSuccess;
  }
  EXPECT_GE(successes, 3);
}

TEST_P(Conformance, AStateReachesWhatItAchieves) {
  for (const Vector& state : play(*environment_, 5).states) {
    Vector achieved(task_.goal.size());
    task_.goal.achieved(state, achieved);
    EXPECT_TRUE(task_.goal.reached(state, achieved));
  }
}

TEST_P(Conformance, ActionsAreClippedToTheirBounds) {
  EXPECT_EQ(play(*environment_, 6, 20, /*strength=*/2), play(*environment_, 6, 20, /*strength=*/9));
}

INSTANTIATE_TEST_SUITE_P(Own, Conformance, testing::Values("u", "medium", "large", "mountain-car"));
INSTANTIATE_TEST_SUITE_P(Own, Reaching, testing::Values("u", "mountain-car"));

#ifdef HINDSIGHT_HAS_MUJOCO
INSTANTIATE_TEST_SUITE_P(Mujoco, Conformance,
                         testing::Values("pendulum", "ur5-reacher", "ant-reacher", "ant-four-rooms",
                                         "push", "example"));
INSTANTIATE_TEST_SUITE_P(Mujoco, Reaching, testing::Values("example"));
#endif

}  // namespace
}  // namespace hindsight::hac

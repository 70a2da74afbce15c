// What measuring finds out for a table, and what the plan makes of it.
#include <cmath>
#include <functional>
#include <memory>
#include <utility>

#include <gmock/gmock.h>

#include <hindsight/hac/plan/plan.h>
#include <hindsight/hac/replay/progress_sampler.h>

namespace hindsight::hac {
namespace {

using testing::ElementsAre;

// Writes a state's third number, given its value so far, the step and the episode's randomness.
using Third = std::function<float(float before, int step, Random& random)>;

// A point on a floor, with one more number. It falls off where x is beyond `edge`.
class Floor final : public Environment<Vector> {
 public:
  Floor(Third third, float stride, float edge)
      : third_(std::move(third)), stride_(stride), edge_(edge) {}

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    random_ = Random(episode.seed);
    step_ = 0;
    state = {0, 0, third_(0, 0, random_)};
    goal = {static_cast<float>(random_.uniform(20, 30)),
            static_cast<float>(random_.uniform(-9, 9))};
  }

  Ending step(const Vector& action, Vector& state) override {
    for (const int axis : {0, 1}) state[axis] += stride_ * action[axis];
    state[2] = third_(state[2], ++step_, random_);
    return state[0] > edge_ ? Ending::kTerminated : Ending::kNone;
  }

 private:
  Third third_;
  float stride_;
  float edge_;
  Random random_;
  int step_ = 0;
};

float constant(float /*before*/, int /*step*/, Random& /*random*/) { return 1; }

Task measured(const Third& third, float stride = 0.1F, float edge = 100) {
  Task task{.state_size = 3,
            .action_bounds = {{-1, 1}, {-1, 1}},
            .goal = {{{.index = 0, .tolerance = 0.3F}, {.index = 1, .tolerance = 0.3F}}}};
  task.step_limit = 500;
  task.make_environment = [=] { return std::make_unique<Floor>(third, stride, edge); };
  return measure(task, 0).task;
}

Top top_of(const Task& task) { return make_plan(task, {}, {}).settings.top; }

TEST(AutoTop, IsATableWhereThePlaceSaysAll) { EXPECT_EQ(top_of(measured(constant)), Top::kTable); }

TEST(AutoTop, IsANetworkWhereEachEpisodeHasItsOwnLayout) {
  const Third door = [](float before, int step, Random& random) {
    return step == 0 ? static_cast<float>(random.uniform()) : before;
  };
  EXPECT_EQ(top_of(measured(door)), Top::kNetwork);
}

TEST(AutoTop, IsANetworkWhereSomethingMovesByItself) {
  const Third traffic = [](float /*before*/, int step, Random& /*random*/) { return 0.1F * step; };
  EXPECT_EQ(top_of(measured(traffic)), Top::kNetwork);
}

TEST(AutoTop, IsANetworkWhereActionsDoNotMoveTheGoalsNumbers) {
  EXPECT_EQ(top_of(measured(constant, /*stride=*/0)), Top::kNetwork);
}

TEST(Distractions, NoiseIsHiddenFromLevelZeroUnderATableAlone) {
  const Task task = measured([](float /*before*/, int /*step*/, Random& random) {
    return static_cast<float>(random.normal());
  });
  EXPECT_THAT(task.distractions, ElementsAre(2));
  const auto seen = [&](Top top) {
    return make_plan(task, {}, {.top = top}).space.levels[0].view.find<ScaledState>()->indices;
  };
  EXPECT_THAT(seen(Top::kAuto), ElementsAre(0, 1));
  EXPECT_THAT(seen(Top::kNetwork), ElementsAre(0, 1, 2));
}

TEST(ProgressReward, IsForABodyThatCanFall) {
  const auto paid_for_progress = [](float edge) {
    return make_plan(measured(constant, 0.1F, edge), {}, {}).settings.progress_reward;
  };
  EXPECT_EQ(paid_for_progress(100), false);
  EXPECT_EQ(paid_for_progress(0.5F), true);
}

TEST(ProgressReward, FollowsTheDistanceGainedAndIsLowestAtAFall) {
  const Plan plan =
      make_plan(measured(constant), {.hindsight_goals = false}, {.progress_reward = true});
  const LevelSpace& level = plan.space.levels[0];
  const auto worth = [&](float x, Ending ending) {
    Replay replay(plan.space, {}, 1024);
    replay.add(
        {0, {0, 0, 1}, {1, 0}, {x, 0, 1}, {1, 0}, 1, Result::kPrimitive, false, true, ending});
    const std::size_t inputs = level.view.size();
    ActorCritic::Batch batch{nn::Floats(inputs), nn::Floats(2), nn::Floats(1), nn::Floats(1),
                             nn::Floats(inputs)};
    Random random;
    ProgressSampler(plan).fill(std::span(&replay, 1), random, batch);
    return Outcome{batch.rewards[0], batch.discounts[0]};
  };
  const Outcome forward = worth(0.1F, Ending::kNone);
  EXPECT_NEAR(forward.reward, 1.5F * 0.1F / level.goal.coordinates[0].speed, 1e-4);
  EXPECT_EQ(forward.discount, level.valuation.gamma);
  EXPECT_NEAR(worth(-0.1F, Ending::kNone).reward, -forward.reward, 1e-4);
  EXPECT_EQ(worth(0.1F, Ending::kTerminated), penalty(level.valuation));
}

TEST(Effort, NarrowsWithFallsAndWidensWithoutThemWithinItsLimits) {
  ChoiceRange range{.centre = {0}, .radius = {2}, .full_radius = {2}};
  range.observe(/*fell=*/true);
  EXPECT_FLOAT_EQ(range.radius[0], 1.96F);
  for (int fall = 0; fall < 200; ++fall) range.observe(true);
  EXPECT_FLOAT_EQ(range.radius[0], 0.7F);
  for (int step = 0; step < 4000; ++step) range.observe(false);
  EXPECT_NEAR(range.radius[0], 0.714F, 0.001);
  for (int step = 0; step < 300'000; ++step) range.observe(false);
  EXPECT_EQ(range.radius[0], 2);
}

}  // namespace
}  // namespace hindsight::hac

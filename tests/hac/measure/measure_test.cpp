#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include <gtest/gtest.h>

#include <hindsight/hac/measure/survey.h>
#include <hindsight/hac/measure/walker.h>

namespace hindsight::hac {
namespace {

constexpr int kLimit = 60;

// The state is (time, x, y). Success is a disc of 0.3 around the goal.
class Dot final : public Environment<Vector> {
 public:
  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    Random random(episode.seed);
    const auto draw = [&] { return static_cast<float>(random.uniform(-1, 1)); };
    state = state_ = {0, draw(), draw()};
    goal = goal_ = {draw(), draw()};
  }

  Ending step(const Vector& action, Vector& state) override {
    state_[0] += 1;
    for (int i = 0; i < 2; ++i) {
      state_[1 + i] = std::clamp(state_[1 + i] + 0.1F * action[i], -1.0F, 1.0F);
    }
    state = state_;
    if (std::hypot(state_[1] - goal_[0], state_[2] - goal_[1]) <= 0.3F) return Ending::kSuccess;
    return state_[0] == kLimit ? Ending::kTimeLimit : Ending::kNone;
  }

 private:
  Vector state_;
  Vector goal_;
};

Task spaces_of_size(int state_size) {
  Task task;
  task.state_size = state_size;
  task.action_bounds = {{-1, 1}, {-1, 1}};
  return task;
}

TEST(Survey, FindsStepLimitProjectionAndToleranceFromEndingsAlone) {
  Task task = spaces_of_size(3);
  task.make_environment = [] { return std::make_unique<Dot>(); };
  const MeasuredTask measured = measure(task, 0);
  EXPECT_EQ(measured.task.step_limit, kLimit);
  const Projection& goal = measured.task.goal;
  ASSERT_EQ(goal.size(), 2);
  EXPECT_EQ(goal.region, Projection::Region::kBall);
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(goal.coordinates[i].index, 1 + i);
    EXPECT_FLOAT_EQ(goal.coordinates[i].tolerance, 0.3F);
  }
  EXPECT_GT(measured.steps, measure(measured.task, 0).steps);
}

// Far from zero, with a sparse reward for a box and no flag.
class Field : public GoalEnvironment {
 public:
  static constexpr double kNorthing = 6e6;

  void reset(std::uint64_t seed, Observation& observation) override {
    Random random(seed);
    const Numbers place = {random.uniform(-9, 9), kNorthing + random.uniform(-9, 9)};
    observation = now_ = {.state = place, .achieved = place, .goal = {0, kNorthing}};
  }

  void step(const Vector& action, Observation& observation) override {
    for (int i = 0; i < 2; ++i) now_.achieved[i] = now_.state[i] += 0.01 * action[i];
    observation = now_;
  }

  std::vector<GoalOracle> oracles() override {
    return {{"reward", [](const Numbers& at, const Numbers& goal) {
               return std::abs(at[0] - goal[0]) < 0.05 && std::abs(at[1] - goal[1]) < 2 ? 0.0
                                                                                        : -1.0;
             }}};
  }

 private:
  Observation now_;
};

TEST(Survey, ReadsAnOracleAndResolvesSmallMovesFarFromZero) {
  Task given = spaces_of_size(2);
  given.step_limit = kLimit;
  const Task task = survey(std::make_shared<Field>(), given).task;
  EXPECT_EQ(task.goal.region, Projection::Region::kBox);
  EXPECT_FLOAT_EQ(task.goal.coordinates[0].tolerance, 0.05F);
  EXPECT_FLOAT_EQ(task.goal.coordinates[1].tolerance, 2);

  const auto environment = task.make_environment();
  Vector start, goal, next;
  environment->reset({1, 0, /*training=*/true}, start, goal);
  environment->step({0, 1}, next);
  EXPECT_NEAR(next[1] - start[1], 0.01, 1e-5);
  EXPECT_NEAR(goal[1] + task.format.goal_origin.at(1), Field::kNorthing, 1e-5);
}

// Success is to stand north of the goal, by less than 2.
class Lookout final : public Field {
 public:
  std::vector<GoalOracle> oracles() override {
    return {{"reward", [](const Numbers& at, const Numbers& goal) {
               return std::abs(at[0] - goal[0]) < 1 && std::abs(at[1] - goal[1] - 1) < 1 ? 1.0
                                                                                         : 0.0;
             }}};
  }
};

TEST(Survey, LeavesAnOddRegionToItsOracle) {
  Task given = spaces_of_size(2);
  given.step_limit = kLimit;
  const Task task = survey(std::make_shared<Lookout>(), given).task;
  ASSERT_TRUE(task.goal.judge);
  EXPECT_EQ(task.goal.judge(Vector{0, 1.5F, 0, -0.1F, 2, 1}, Vector(6, 0)),
            (std::vector{true, false, false}));
  EXPECT_TRUE(task.has_context);
}

struct Body {
  bool scalar_last = false;
  int moves_every = 1;
  float rate = 20;  // of the velocity to a step's move
};

// The state is (velocity x y, quaternion, x, y).
Heading heading_of(const Body& body) {
  Random random(1);
  std::vector<Step> steps;
  Vector state = {0, 0, 1, 0, 0, 0, 0, 0};
  for (int i = 0; i < 200; ++i) {
    Vector next = state;
    const float wobble = 0.1F * random.normal();
    const float half_turn = 0.3F * random.normal();
    const float upright = std::cos(wobble);
    std::array<float, 4> turn = {upright * std::cos(half_turn), std::sin(wobble), 0,
                                 upright * std::sin(half_turn)};
    if (body.scalar_last) std::rotate(turn.begin(), turn.begin() + 1, turn.end());
    std::ranges::copy(turn, next.begin() + 2);
    for (int axis = 0; axis < 2; ++axis) {
      const float move = i % body.moves_every == 0 ? 0.05F * std::sin(0.1F * i + axis) : 0;
      next[axis] = body.rate * move;
      next[6 + axis] += move;
    }
    steps.push_back({state, {}, next});
    state = next;
  }
  return find_heading({{{.index = 6}, {.index = 7}}}, steps);
}

TEST(Walker, IsFoundWhereverItsNumbersAre) {
  const Heading heading = heading_of({});
  EXPECT_EQ(heading.position, 6);
  EXPECT_EQ(heading.orientation, 2);
  EXPECT_EQ(heading.velocity, 0);
}

TEST(Walker, IsNotAPushedObjectNorABodyWhoseNumbersMeanSomethingElse) {
  EXPECT_FALSE(heading_of({.moves_every = 2}).known());
  EXPECT_FALSE(heading_of({.scalar_last = true}).known());
  EXPECT_FALSE(heading_of({.rate = 0}).known());
}

}  // namespace
}  // namespace hindsight::hac

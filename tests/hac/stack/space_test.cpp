// Goals, the networks' inputs and outputs, and what is measured of a task.
#include <algorithm>
#include <cmath>
#include <memory>

#include <gmock/gmock.h>

#include <hindsight/hac/plan/plan.h>
#include <hindsight/hac/tasks/mountain_car.h>
#include <hindsight/hac/tasks/point_maze.h>

#include "support/refused.h"

namespace hindsight::hac {
namespace {

using testing::FloatNear;
using testing::Pointwise;

TEST(Projection, ABoxHasTheCornersThatABallLacks) {
  Projection projection{{{.index = 2, .tolerance = 1}, {.index = 0, .tolerance = 10}}};
  const auto reached = [&](float x, float y) {
    return projection.reached(Vector{y, 99, x}, Vector{0, 0});
  };
  EXPECT_TRUE(reached(1, -10));
  EXPECT_FALSE(reached(1.1F, 0));
  EXPECT_FALSE(reached(0, -11));
  projection.region = Projection::Region::kBall;
  EXPECT_TRUE(reached(0, -10));
  EXPECT_TRUE(reached(0.7F, 7));
  EXPECT_FALSE(reached(0.8F, 7));
}

TEST(Projection, AnglesWrap) {
  const Projection radians{{{.tolerance = 0.1F, .angle = true}}};
  EXPECT_TRUE(radians.reached(Vector{3.1F}, Vector{-3.1F}));
  EXPECT_TRUE(radians.reached(Vector{12.6F}, Vector{0}));
  EXPECT_FALSE(radians.reached(Vector{3}, Vector{-3}));

  const Projection pair{{{.index = 0, .tolerance = 0.1F, .sine_index = 1}}};
  const Vector state{std::cos(-3.1F), std::sin(-3.1F)};
  Vector achieved(1);
  pair.achieved(state, achieved);
  EXPECT_FLOAT_EQ(achieved[0], -3.1F);
  EXPECT_TRUE(pair.reached(state, Vector{3.1F}));
}

TEST(Actions, NeverRoundPastTheirBounds) {
  for (const Interval bounds :
       {Interval{-0.3F, 0.9F}, {0.1F, 0.7F}, {1e6F, 1e6F + 0.2F}, {0, 1e-9F}, {-2, 2}}) {
    Space space{.levels = {{}}};
    space.levels[0].choices = ChoiceRange::within(std::span(&bounds, 1));
    Vector low(1), high(1);
    space.to_choice(0, {}, Vector{-1}, low);
    space.to_choice(0, {}, Vector{1}, high);
    EXPECT_GE(low[0], bounds.low);
    EXPECT_LE(high[0], bounds.high);
    EXPECT_GT(high[0] - low[0], bounds.radius());
  }
}

Projection plane(float x_radius, float y_radius, float tolerance) {
  return {{{.index = 0, .tolerance = tolerance, .bounds = {-x_radius, x_radius}},
           {.index = 1, .tolerance = tolerance, .bounds = {-y_radius, y_radius}}}};
}

TEST(PlaceCells, AreBilinearAndTakeAPointOutsideToTheEdge) {
  const PlaceCells places{.columns = 3, .rows = 2, .x = {0, 2}, .y = {10, 14}};
  const auto shares = [&](float x, float y) {
    Vector cells(6, 99);
    places.excite(x, y, cells);
    for (float& cell : cells) cell /= PlaceCells::kStrength;
    return cells;
  };
  EXPECT_THAT(shares(1.5F, 11), Pointwise(FloatNear(1e-6F), Vector{0, .375, .375, 0, .125, .125}));
  EXPECT_EQ(shares(2, 14), (Vector{0, 0, 0, 0, 0, 1}));
  EXPECT_EQ(shares(-5, 1e30F), (Vector{0, 0, 0, 1, 0, 0}));
}

TEST(PlaceCells, StayWithinTheirLimitOnAnyPlane) {
  for (const int most : {4, 5, 160, 4096}) {
    for (const float x : {0.01F, 3.0F, 1e6F}) {
      for (const float y : {0.01F, 7.0F, 1e6F}) {
        const PlaceCells places = PlaceCells::over(plane(x, y, 0.5F), most);
        EXPECT_LE(places.cells(), most);
        EXPECT_GE(std::min(places.columns, places.rows), 2);
      }
    }
  }
}

TEST(PlaceCells, AreOnlyForPlanes) {
  Projection goal = plane(3, 3, 0.5F);
  EXPECT_EQ(PlaceCells::over(goal, 0).size(), 0);
  EXPECT_TRUE(PlaceCells::suit(goal));
  EXPECT_FALSE(PlaceCells::suit(mountain_car().goal));
  goal.coordinates[1].angle = true;
  EXPECT_EQ(PlaceCells::over(goal, 100).size(), 0);
  goal.coordinates.pop_back();
  EXPECT_EQ(PlaceCells::over(goal, 100).size(), 0);
}

TEST(Space, MoreLevelsDoNotLengthenSubgoalsInAMaze) {
  const Task task = measure(point_maze("large"), 0).task;
  const auto top_reach = [&](int levels) {
    return make_plan(task, {.levels = levels}, {.top = Top::kNetwork})
        .space.levels.back()
        .choices.radius[0];
  };
  EXPECT_GT(top_reach(3), top_reach(2));
  EXPECT_NEAR(top_reach(4), top_reach(3), 1e-5);
  EXPECT_NEAR(top_reach(8), top_reach(3), 1e-5);
}

TEST(Space, OutputsAndChoicesAreInversesUnderBothPresets) {
  for (const Preset preset : {Preset::kFast, Preset::kPaper}) {
    const Task task = measure(point_maze("large"), 0).task;
    const Space space = make_plan(task, {.preset = preset}, Settings::of(preset)).space;
    const Vector state{1, -2, 3, 4}, output{0.5F, -0.75F};
    for (int level = 0; level < space.hierarchy.levels; ++level) {
      Vector choice(2), back(2);
      space.to_choice(level, state, output, choice);
      EXPECT_TRUE(space.to_output(level, state, choice, back));
      EXPECT_THAT(back, Pointwise(FloatNear(1e-5F), output));
      EXPECT_FALSE(space.to_output(level, state, Vector{100, choice[1]}, back));
      EXPECT_EQ(back[0], 1);
    }
  }
}

TEST(Space, LevelZeroSeesOnlyTheWayToItsSubgoal) {
  const Space space =
      make_plan(measure(point_maze("large"), 0).task, {}, {.top = Top::kNetwork}).space;
  const auto input = [&](int level, float x) {
    Vector numbers(space.levels[level].view.size());
    space.encode(level, Vector{x, 1, 2, 3}, Vector{x + 0.5F, 1}, numbers);
    return numbers;
  };
  EXPECT_EQ(input(0, -2), input(0, 3));
  EXPECT_NE(input(2, -2), input(2, 3));
}

TEST(Plan, APenaltyIsTheLowestValueThatAttemptsCanAddUpTo) {
  const Task task = measure(point_maze(), 0).task;
  const Plan paper = make_plan(task, {.preset = Preset::kPaper}, Settings::of(Preset::kPaper));
  for (const LevelSpace& level : paper.space.levels) EXPECT_EQ(level.valuation.lowest, -10);
  const Space flat = make_plan(task, {.levels = 1}, {}).space;
  EXPECT_EQ(flat.hierarchy.attempts(0), task.step_limit);
  const Valuation& valuation = flat.levels[0].valuation;
  EXPECT_FLOAT_EQ(valuation.lowest, -1 / (1 - valuation.gamma));
}

// A point that moves by at most 0.1 a step from 0, with goals at 5 and a number that never moves.
class Slider final : public Environment<Vector> {
 public:
  void reset(const EpisodeKey& /*episode*/, Vector& state, Vector& goal) override {
    state = {0, 7};
    goal = {5};
  }
  Ending step(const Vector& action, Vector& state) override {
    state[0] += action[0] / 20;
    return Ending::kNone;
  }
};

Task slider() {
  Task task;
  task.step_limit = 1000;
  task.make_environment = [] { return std::make_unique<Slider>(); };
  task.state_size = 2;
  task.action_bounds = {{-2, 2}};
  task.goal.coordinates = {{.tolerance = 0.2F}};
  return task;
}

TEST(Measuring, FindsSpeedsAndBoundsAndCountsItsSteps) {
  const MeasuredTask measured = measure(slider(), 0);
  const Coordinate& subgoal = measured.task.subgoal.coordinates.at(0);
  EXPECT_NEAR(subgoal.speed, 0.1, 1e-3);
  EXPECT_LT(subgoal.bounds.low, -0.5);
  EXPECT_EQ(subgoal.bounds.high, 5) << "the goal, though no step got there";
  EXPECT_EQ(measured.task.state_bounds[0].high, 5);
  EXPECT_EQ(measured.task.state_bounds[1].centre(), 7);
  EXPECT_GT(measured.steps, 0);

  const Space space = make_plan(measured.task, {}, {}).space;
  EXPECT_TRUE(std::isfinite(space.levels[0].view.find<ScaledState>()->scale[1]))
      << "of the number that never moves";
}

TEST(Measuring, KeepsWhatTheTaskGivesAndCostsNothingIfThatIsAll) {
  Task task = slider();
  task.goal.coordinates[0].speed = 3;
  const MeasuredTask once = measure(task, 0);
  EXPECT_EQ(once.task.subgoal.coordinates[0].speed, 3);
  EXPECT_EQ(measure(once.task, 0).steps, 0);
}

TEST(Measuring, NamesWhatIsWrongWithATask) {
  const auto measuring = [](void (*spoil)(Task&)) {
    Task task = slider();
    spoil(task);
    return [task] { measure(task, 0); };
  };
  EXPECT_THAT(measuring([](Task& task) { task.state_size = 3; }),
              test::refused("state has 2 numbers; expected 3"));
  EXPECT_THAT(measuring([](Task& task) { task.action_bounds[0].high = INFINITY; }),
              test::refused("action_bounds[0] is [-2, inf]"));
  EXPECT_THAT(measuring([](Task& task) { task.goal.coordinates[0].index = 2; }),
              test::refused("goal[0].index is 2"));
  EXPECT_THAT(measuring([](Task& task) { task.goal.coordinates[0].tolerance = -1; }),
              test::refused("goal[0].tolerance is -1"));
  EXPECT_THAT(measuring([](Task& task) { task.make_environment = {}; }),
              test::refused("no make_environment"));
}

}  // namespace
}  // namespace hindsight::hac

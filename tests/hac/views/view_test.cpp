#include <cmath>
#include <vector>

#include <gmock/gmock.h>

#include <hindsight/hac/views/view.h>

#include "support/refused.h"
#include "support/stored.h"

namespace hindsight::hac {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

Projection plane() { return {{{.index = 0, .tolerance = 1}, {.index = 1, .tolerance = 1}}}; }

Vector seen(const View& view, const Vector& state, const Vector& goal = {0, 0},
            const Projection& goal_space = plane()) {
  Vector input(view.size(), NAN);
  view.encode({goal_space, state, goal}, input);
  return input;
}

TEST(View, AScaledStateMapsItsBoundsToPlusAndMinusOne) {
  ScaledState state = ScaledState::within(std::vector<Interval>{{0, 4}, {-9, -1}, {7, 7}});
  EXPECT_THAT(seen(View({state}), {4, -9, 7}), ElementsAre(1, -1, 0));
  state.drop(1);
  EXPECT_THAT(seen(View({state}), {1, NAN, 7}), ElementsAre(-0.5F, 0));
}

TEST(View, FeaturesKeepOneOrderHoweverTheyAreGiven) {
  const View view({WayToGoal{{2, 0}}, ScaledGoal{{1, 1}, {0.5F, 1}}, ScaledState::raw(2)});
  EXPECT_THAT(seen(view, {3, 4}, {9, 8}), ElementsAre(3, 4, 4, 7, 12, 0));
}

TEST(View, TheWayToAnAngleIsTheShortOne) {
  const Projection angle{{{.tolerance = 1, .angle = true}}};
  EXPECT_THAT(seen(View({WayToGoal{{1}}}), {3}, {-3}, angle), ElementsAre(FloatNear(0.2832, 1e-4)));
}

TEST(View, PlaceCellsShowTheStateAndThenTheGoal) {
  constexpr float kOn = PlaceCells::kStrength;
  const View view({PlaceCells{.columns = 2, .rows = 2, .x = {0, 1}, .y = {0, 1}}});
  EXPECT_THAT(seen(view, {1, 0}, {0, 1}), ElementsAre(0, kOn, 0, 0, 0, 0, kOn, 0));
}

// The state is x, y, a quaternion, vx and vy.
std::vector<Feature> walkers_features() {
  return {ScaledState::raw(8), WayToGoal{{1, 1}},
          OwnFrame{{.position = 0, .orientation = 2, .velocity = 6}}};
}

TEST(View, AnOwnFrameTurnsTheVelocityAndTheWay) {
  const Vector facing_west{5, 6, 0, 0, 0, 1, 2, 3};
  EXPECT_THAT(seen(View(walkers_features()), facing_west, {4, 10}),
              testing::Pointwise(FloatNear(1e-6), Vector{5, 6, -1, 0, 0, 0, -2, -3, 1, -4}));
}

TEST(View, AFeatureThatLacksItsInputsIsRefused) {
  const auto refused = test::refused("need inputs that it does not have");
  EXPECT_THAT([] { View({ScaledState::raw(8), walkers_features().back()}); }, refused);
  EXPECT_THAT([] { View({ScaledState::raw(2), RunningNormalization(3)}); }, refused);
}

TEST(View, RunningNormalizationFollowsADriftingState) {
  View view({ScaledState::raw(2), WayToGoal{{1, 1}}, RunningNormalization(2)});
  EXPECT_THAT(seen(view, {0.5F, 1}), ElementsAre(0.5F, 1, -0.5F, -1));
  const Projection goal_space = plane();
  // The first number drifts evenly from 0 to 120: its mean is 60, and its deviation 34.6.
  for (int step = 0; step < 12'000; ++step) {
    view.observe({goal_space, Vector{0.01F * step, 0}, Vector{0, 0}});
  }
  EXPECT_NEAR(seen(view, {60, 0})[0], 0, 0.05);
  EXPECT_NEAR(seen(view, {60 + 34.6F, 0})[0], 1, 0.05);
  EXPECT_EQ(seen(view, {1e6F, 0})[0], RunningNormalization::kLimit);
  EXPECT_LT(seen(view, {60, 1e-3F})[1], 0.1) << "what never varied is not blown up";
  EXPECT_EQ(seen(view, {60, 0})[2], -60) << "the way is left alone";
}

TEST(View, LoadsWithEveryFeatureAndGoesOnAdaptingAlike) {
  std::vector<Feature> features = walkers_features();
  features.insert(features.end(), {ScaledGoal{{1, 2}, {3, 4}}, RunningNormalization(8),
                                   PlaceCells{.columns = 2, .rows = 3, .x = {0, 9}, .y = {-1, 8}}});
  View view(features);
  const Projection goal_space = plane();
  const Vector state{5, 6, 0.8F, 0, 0, 0.6F, 2, 3};
  const Vector goal{4, 7};
  view.observe({goal_space, state, goal});
  View loaded;
  loaded.serialize(test::stored([&](const Archive& file) { view.serialize(file, 8, 2); }), 8, 2);
  for (int step = 0; step < 2; ++step) {
    EXPECT_EQ(seen(loaded, state, goal), seen(view, state, goal));
    for (View* each : {&view, &loaded}) each->observe({goal_space, state, goal});
  }
}

}  // namespace
}  // namespace hindsight::hac

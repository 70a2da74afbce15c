#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include <gtest/gtest.h>

#include <hindsight/hac/views/view.h>

#include "support/refused.h"

namespace hindsight::hac {
namespace {

// x and y in a diamond, a heading in degrees between them, and a speed that does not count.
Projection pose() {
  return {{{.index = 0, .tolerance = 1, .group = 0, .power = 1},
           {.index = 1, .tolerance = 10, .angle = true, .turn = 360},
           {.index = 2, .tolerance = 2, .group = 0, .power = 1},
           {.index = 3, .tolerance = kIgnored}},
          Projection::Region::kGroups};
}

Projection rotation(bool either_sign) {
  Projection goal{.region = Projection::Region::kGroups, .quaternions = {{0, either_sign}}};
  for (int i = 0; i < 4; ++i)
    goal.coordinates.push_back({.index = i, .tolerance = 0.1F, .group = 0});
  return goal;
}

TEST(Groups, TheFarthestGroupDecides) {
  const Vector goal = {0, 175, 0, 0};
  EXPECT_FLOAT_EQ(pose().squared_distance(Vector{0.25F, 175, 1, 99}, goal), 0.75F * 0.75F);
  EXPECT_FLOAT_EQ(pose().squared_distance(Vector{0.25F, -177, 1, 99}, goal), 0.8F * 0.8F);
  EXPECT_FALSE(pose().reached(Vector{0.6F, 175, 1, 0}, goal));
  EXPECT_FALSE(pose().reached(Vector{0, -174, 0, 0}, goal));
}

TEST(Groups, SubgoalsLeaveOutWhatDoesNotCount) { EXPECT_EQ(pose().for_subgoals().size(), 3); }

TEST(Groups, MustBeConsistent) {
  const auto validating = [](Projection goal, auto change) {
    change(goal);
    return [goal] { goal.validate("goal", 4, /*needs_tolerance=*/true); };
  };
  EXPECT_THAT(validating(pose(), [](Projection& goal) { goal.coordinates[2].power = 2; }),
              test::refused("goal[2].power differs"));
  EXPECT_THAT(validating(pose(), [](Projection& goal) { goal.coordinates[0].group = 32; }),
              test::refused("goal[0].group is 32"));
  EXPECT_THAT(validating(pose(), [](Projection& goal) { goal.quaternions = {{1}}; }),
              test::refused("no room for a quaternion"));
  EXPECT_THAT(validating({{{.tolerance = kIgnored}}}, [](Projection& /*goal*/) {}),
              test::refused("no finite tolerance"));
}

TEST(Quaternion, ItsNegativeReachesItOnlyIfEitherSignDoes) {
  const Vector goal = {0.6F, 0, 0.8F, 0};
  const Vector opposite = {-0.6F, 0.05F, -0.8F, 0};
  EXPECT_TRUE(rotation(true).reached(opposite, goal));
  EXPECT_FALSE(rotation(false).reached(opposite, goal));
}

TEST(Quaternion, TheWayIsTheRotationThatIsLeft) {
  // From a quarter turn about x, a further quarter turn about z leads to the goal.
  const float half = std::numbers::sqrt2_v<float> / 2;
  const Projection space = rotation(true);
  for (const float sign : {1.0F, -1.0F}) {
    Vector way(4);
    encode_way({space, Vector{sign * half, sign * half, 0, 0}, Vector(4, 0.5F)}, Vector(4, 1), way);
    EXPECT_THAT(way, testing::Pointwise(testing::FloatNear(1e-6F), Vector{half - 1, 0, 0, half}));
  }
}

TEST(Categories, ShowTheKindsOfTheStateAndOfTheGoal) {
  const Projection space{{{.index = 1, .tolerance = 0.5F}}};
  const View view({Categories::in(std::array{Category{1, 3, -1}}, space)});
  Vector input(view.size(), 9);
  view.encode({space, Vector{5, 1}, Vector{-1}}, input);
  EXPECT_EQ(input, (Vector{0, 0, 1, 1, 0, 0, 1}));
  view.encode({space, Vector{5, 0}, Vector{0}}, input);
  EXPECT_EQ(input, (Vector{0, 1, 0, 0, 1, 0, 0}));
  view.encode({space, Vector{5, 2}, Vector{0}}, input);  // no such kind
  EXPECT_EQ(input, (Vector{0, 0, 0, 0, 1, 0, 1}));
}

}  // namespace
}  // namespace hindsight::hac

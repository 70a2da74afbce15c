#include <cmath>

#include <gmock/gmock.h>

#include <hindsight/hac/measure/angles.h>
#include <hindsight/hac/views/bearing.h>

namespace hindsight::hac {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

const Projection kPlane{{{.index = 0, .tolerance = 1}, {.index = 1, .tolerance = 1}}};

TEST(Bearing, KeepsTheDirectionAndBoundsTheLength) {
  Vector input(2);
  Bearing{{1, 1}}.encode({kPlane, Vector{1, 1}, Vector{4, 5}}, input, 0);
  EXPECT_THAT(input, ElementsAre(testing::FloatEq(3 / 6.0F), testing::FloatEq(4 / 6.0F)));
}

TEST(Compass, AGoalStraightAheadLooksAlikeInEveryDirection) {
  const Compass compass{{{.index = 2}}};
  Vector input(compass.size());
  for (const float angle : {0.0F, 1.0F, -2.5F}) {
    compass.encode({kPlane, Vector{0, 0, angle}, Vector{std::cos(angle), std::sin(angle)}}, input,
                   0);
    EXPECT_NEAR(input[4] + input[7], 0.5, 1e-6) << "ahead";
    EXPECT_NEAR(input[6] - input[5], 0, 1e-6) << "to the side";
  }
}

TEST(Angles, AreFoundAsRadiansOrAsAPairOnTheCircle) {
  const auto state_at = [](int step) {
    const float angle = 0.3F * step;
    const float flag = step / 9 % 2;
    return Vector{angle,    std::sin(angle), flag,
                  1 - flag, std::cos(angle), std::remainder(angle, Coordinate::kRadiansInTurn)};
  };
  std::vector<Step> steps(40);
  for (int step = 0; step < 40; ++step) steps[step] = {state_at(step), {}, state_at(step + 1)};
  EXPECT_THAT(find_angles({.state_size = 6}, steps),
              ElementsAre(FieldsAre(1, 4), FieldsAre(5, -1)));
}

}  // namespace
}  // namespace hindsight::hac

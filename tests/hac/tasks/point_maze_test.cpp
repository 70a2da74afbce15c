#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <tuple>

#include <gtest/gtest.h>

#include <hindsight/hac/tasks/point_maze.h>

#include "support/refused.h"

namespace hindsight::hac {
namespace {

constexpr double kMass = 4.18879;
constexpr double kRadius = 0.1;

struct Ball {
  explicit Ball(const Map& map, int seed = 0) : environment(point_maze(map).make_environment()) {
    environment->reset({Random(seed).bits(), 0, /*training=*/true}, state, goal);
  }

  Ending push(float x, float y, int steps = 1) {
    Ending ending = Ending::kNone;
    while (steps-- > 0 && ending == Ending::kNone) ending = environment->step({x, y}, state);
    return ending;
  }

  std::unique_ptr<Environment<Vector>> environment;
  Vector state, goal;
};

// A hall whose walls are at ±9.5 and ±4.5. The ball starts at (−9, −4), and the goal is at (−9, 4).
Map hall() {
  const std::string row = std::string(18, '.') + "\n";
  std::string text = "G" + row;
  for (int y = 0; y < 7; ++y) text += "." + row;
  return parse_map(text + "S" + row);
}

double distance_to_walls(const Map& map, const Vector& state) {
  double nearest = 1;
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      if (map.at({x, y}) != Tile::kWall) continue;
      const double dx = std::abs(state[0] - (x + 0.5 - map.width() / 2.0)) - 0.5;
      const double dy = std::abs(state[1] - (map.height() / 2.0 - y - 0.5)) - 0.5;
      nearest = std::min(nearest, std::hypot(std::max(dx, 0.0), std::max(dy, 0.0)));
    }
  }
  return nearest;
}

TEST(PointMaze, StartsAtRestNearItsCellWithYUpwards) {
  double widest = 0;
  for (int seed = 0; seed < 200; ++seed) {
    const Ball ball(hall(), seed);
    for (const double offset :
         {ball.state[0] + 9, ball.state[1] + 4, ball.goal[0] + 9, ball.goal[1] - 4}) {
      widest = std::max(widest, std::abs(offset));
    }
    EXPECT_TRUE(ball.state[2] == 0 && ball.state[3] == 0);
  }
  EXPECT_NEAR(widest, 0.245, 0.005);
}

TEST(PointMaze, FollowsItsEquationsInTheOpenUpToTopSpeed) {
  Ball ball(hall());
  double position[] = {ball.state[0], ball.state[1]};
  double velocity[] = {0, 0};
  for (int step = 0; step < 150; ++step) {
    const float action[] = {step < 100 ? 1.0F : -0.5F, 0.1F};
    ball.push(action[0], action[1]);
    for (int axis = 0; axis < 2; ++axis) {
      velocity[axis] =
          (kMass * std::clamp(velocity[axis], -5.0, 5.0) + action[axis]) / (kMass + 0.01);
      position[axis] += 0.01 * velocity[axis];
      ASSERT_NEAR(ball.state[axis], position[axis], 1e-5) << step;
      ASSERT_NEAR(ball.state[2 + axis], velocity[axis], 1e-5) << step;
    }
    if (step == 99) {
      EXPECT_NEAR(ball.state[2], 5.226, 1e-3);
    }
  }
}

TEST(PointMaze, SlidesAlongAWallAsFastAsInTheOpenAndRestsInACorner) {
  Ball sliding(hall());
  Ball free(hall());
  sliding.push(1, -1, 200);
  free.push(1, 0, 200);
  EXPECT_FLOAT_EQ(sliding.state[0], free.state[0]);
  EXPECT_FLOAT_EQ(sliding.state[1], -4.5 + kRadius);
  EXPECT_NEAR(sliding.state[3], 0, 1e-6);

  sliding.push(1, -1, 300);
  EXPECT_FLOAT_EQ(sliding.state[0], 9.5 - kRadius);
  EXPECT_FLOAT_EQ(sliding.state[1], -4.5 + kRadius);
  EXPECT_NEAR(sliding.state[2], 0, 1e-6);
}

// The medium maze has corners of both kinds, and walls that meet only at a point.
TEST(PointMaze, NeverEntersAWallOrJumpsThroughACorner) {
  const Map map = named_maze("medium")->map;
  int touches = 0;
  for (int seed = 0; seed < 20; ++seed) {
    Ball ball(map, seed);
    Random random(seed);
    for (int hold = 0; hold < 25; ++hold) {
      const float x = random.uniform(-2, 2), y = random.uniform(-2, 2);
      for (int step = 0; step < 40; ++step) {
        const Vector before = ball.state;
        ball.push(x, y);
        const double distance = distance_to_walls(map, ball.state);
        ASSERT_GE(distance, kRadius - 1e-5);
        ASSERT_LT(std::hypot(ball.state[0] - before[0], ball.state[1] - before[1]), 0.08);
        touches += distance < kRadius + 1e-5;
      }
    }
  }
  EXPECT_GT(touches, 1000);
}

TEST(PointMaze, SucceedsOnTheFirstStepWithinItsTolerance) {
  Ball ball(parse_map("S..G\n"));
  const auto distance = [&] {
    return std::hypot(ball.state[0] - ball.goal[0], ball.state[1] - ball.goal[1]);
  };
  for (int step = 0; ball.push(1, ball.goal[1] - ball.state[1]) != Ending::kSuccess; ++step) {
    ASSERT_GT(distance(), 0.45);
    ASSERT_LT(step, 300);
  }
  EXPECT_LE(distance(), 0.45);
}

TEST(PointMaze, AHoleEndsTheEpisode) {
  Ball ball(parse_map("SHG\n...\n"));
  EXPECT_EQ(ball.push(1, 0, 100), Ending::kTerminated);
  EXPECT_NEAR(ball.state[0], -0.47, 0.03);
}

TEST(PointMaze, NamedMazesHaveTheirSizesAndLimits) {
  for (const auto& [name, cells, steps] :
       {std::tuple{"u", 7, 300}, {"medium", 26, 600}, {"large", 46, 800}}) {
    const Map map = named_maze(name)->map;
    EXPECT_EQ(std::ssize(map.tiles()) - std::ranges::count(map.tiles(), Tile::kWall), cells);
    EXPECT_EQ(point_maze(name).step_limit, steps);
  }
}

TEST(PointMaze, AStepLimitThatTopSpeedCannotMeetIsRefused) {
  const Map map = parse_map("S..........G\n");
  EXPECT_THAT([&] { point_maze(map, 40); },
              test::refused("step_limit is 40, but even at top speed"));
  EXPECT_EQ(point_maze(map, 220).step_limit, 220);
}

TEST(PointMaze, ALargeMapIsValidatedNoMoreThanOnceAnEpisode) {
  const Task task = point_maze(parse_map(std::string(100, '.')));
  EXPECT_GT(task.step_limit, point_maze().validation_interval);
  EXPECT_EQ(task.validation_interval, task.step_limit);
}

}  // namespace
}  // namespace hindsight::hac

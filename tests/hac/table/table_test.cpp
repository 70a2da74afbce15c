// A table on top, from end to end, in small worlds.
#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>

#include <hindsight/hac/agent.h>
#include <hindsight/hac/table/table_chooser.h>
#include <hindsight/hac/tasks/mountain_car.h>
#include <hindsight/hac/tasks/point_maze.h>

#include "hac/learning.h"
#include "support/refused.h"
#include "support/scratch.h"

namespace hindsight::hac {
namespace {

using test::Arena;
using test::expect_learns;
using testing::HasSubstr;

Agent table_for(const Arena& arena, const Options& options = {.seed = 1, .threads = 1}) {
  return Agent(arena.task(), options, Settings{.top = Top::kTable});
}

constexpr Budget until(std::int64_t steps) {
  return {.max_steps = steps, .target_success = kNever};
}

const Cells& cells_of(const Agent& agent) {
  return dynamic_cast<const TableChooser&>(agent.top()).atlas().cells();
}

TEST(Table, LearnsGoalsOfOneToFourNumbers) {
  for (const auto& [axes, budget] : {std::pair(1, 3000), {2, 6000}, {3, 8000}, {4, 18'000}}) {
    SCOPED_TRACE(axes);
    Agent agent = table_for(test::divided_room(axes));
    expect_learns(agent, budget);
    EXPECT_EQ(cells_of(agent).lattice().axes(), axes);
  }
}

TEST(Table, SolvesTheLargeMaze) {
  Agent agent(point_maze("large"), {.seed = 1, .threads = 1}, Settings{.top = Top::kTable});
  expect_learns(agent, 30'000);
}

TEST(Table, TurnsTheShortWayAcrossTheWrapOfAnAngle) {
  for (const float sign : {1.0F, -1.0F}) {
    Arena arena = test::dial();
    arena.start[0] *= sign;
    arena.goal[0] *= sign;
    Agent agent = table_for(arena);
    expect_learns(agent, 3000);
    EXPECT_LT(agent.evaluate().mean_steps(), 30) << "the long way takes over 40";
  }
}

TEST(Table, TakesAOneWayDoorOneWayAndGoesRoundTheOther) {
  Agent agent = table_for(test::room_with_one_way_door());
  expect_learns(agent, 9000);
  agent.train(until(12'000));
  const Vector left{-0.7F, -0.8F};
  const Vector right{0.7F, -0.8F};
  Policy policy = agent.policy();
  const auto highest_point = [&](const Vector& from, const Vector& to) {
    const auto route = dynamic_cast<TableActor&>(policy.actor(1)).route(from, to);
    Vector highest(2);
    cells_of(agent).lattice().to_subgoal(
        std::ranges::max(route, {}, [](const Place& point) { return point[1]; }), highest);
    return highest[1];
  };
  EXPECT_LT(highest_point(left, right), 0) << "through the door";
  EXPECT_GT(highest_point(right, left), 0.5) << "through the gap at the top";
}

TEST(Table, KeepsClearOfACliff) {
  Agent agent = table_for(test::cliff_walk());
  expect_learns(agent, 6000);
}

TEST(Table, FindsItsWayBetweenHoles) {
  Agent agent = table_for(test::field_with_holes());
  expect_learns(agent, 6000);
}

TEST(Table, LearnsThoughAThirdOfTheMovesAreRandom) {
  Arena arena = test::divided_room();
  arena.slip = 1.0 / 3;
  Agent agent = table_for(arena);
  expect_learns(agent, 7000);
}

TEST(Table, HalvesTheCellsAlongAThinWall) {
  Agent agent = table_for(test::room_with_thin_wall(0));
  agent.train(until(15'000));
  const Cells& cells = cells_of(agent);
  const auto halved_along = [&](float x) {
    return std::ranges::count_if(Vector{-1.3F, -0.9F, -0.5F, -0.1F, 0.3F}, [&](float y) {
      return cells.side(cells.nearest(cells.lattice().of_state(Vector{x, y}))) < 1;
    });
  };
  EXPECT_GE(halved_along(0.13F), 2);
  EXPECT_EQ(halved_along(-1) + halved_along(1), 0);
}

TEST(Table, GoesRoundAThinWall) {
  Agent agent = table_for(test::room_with_thin_wall(0.3F));
  expect_learns(agent, 25'000);
}

TEST(Table, LearnsAboveTwoLevelsOfNetworks) {
  Agent agent = table_for(test::divided_room(), {.levels = 3, .seed = 1, .threads = 1});
  expect_learns(agent, 7000);
  EXPECT_EQ(agent.space().hierarchy.levels, 3);
}

TEST(Table, ResumesExactlyInMidEpisodeWithSeveralLanes) {
  const test::Scratch scratch;
  const Arena arena = test::room_with_thin_wall(0.3F);
  const std::vector<Vector> states{{-1, -1}, {1, -1}, {0.2F, 0}, {-1, 1}};
  // The policy is the best so far, while the values are the latest.
  const auto finish = [&](Agent& agent) {
    const Summary summary = agent.train(until(5000));
    agent.save_policy(scratch / "policy");
    return std::tuple(summary.episodes, agent.values(states, {1, 1}),
                      test::read_bytes(scratch / "policy"));
  };
  const Options options{.threads = 1, .lanes = 3};
  Agent first = table_for(arena, options);
  const std::vector<int> stops{700, 2345, 4001};
  for (const int stop : stops) {
    first.train(until(stop));
    first.save_checkpoint(scratch / std::to_string(stop));
  }
  const auto expected = finish(first);
  for (const int stop : stops) {
    Agent resumed = table_for(arena, {.threads = 2, .lanes = 3});
    resumed.load_checkpoint(scratch / std::to_string(stop));
    EXPECT_TRUE(finish(resumed) == expected) << "from step " << stop;
  }
}

TEST(Table, AGoalOutOfReachEndsTrainingWithAMessageAlsoAfterLoading) {
  const test::Scratch scratch;
  Agent agent = table_for(test::sealed_room());
  const Summary summary = agent.train({.max_steps = 30'000});
  EXPECT_FALSE(summary.solved);
  EXPECT_LT(summary.steps, 30'000);
  EXPECT_THAT(summary.message, HasSubstr("no way leads to the goal"));
  agent.save_checkpoint(scratch / "checkpoint");
  Agent loaded = table_for(test::sealed_room());
  loaded.load_checkpoint(scratch / "checkpoint");
  EXPECT_THAT(loaded.train({.max_steps = 30'000}).message, HasSubstr("no way leads to the goal"));
}

TEST(Table, IsRefusedWhereItCannotBeBuilt) {
  EXPECT_THAT([] { table_for({}, {.levels = 1}); }, test::refused("needs levels of 2 or more"));
  EXPECT_THAT([] { table_for({.axes = kMaxAxes + 1}); }, test::refused("coordinates"));
}

TEST(Top, AutoGoesByWhatWasMeasuredAndNeverByName) {
  const auto top = [](Task task, const std::string& name) {
    task.name = name;
    return Agent(task).settings().top;
  };
  for (const std::string& name : {point_maze().name, mountain_car().name, std::string("custom")}) {
    EXPECT_EQ(top(point_maze("large"), name), Top::kTable);
    EXPECT_EQ(top(Arena{.axes = kMaxAxes + 1}.task(), name), Top::kNetwork);
    EXPECT_EQ(top(mountain_car(), name), Agent(mountain_car()).settings().top);
  }
}

TEST(Top, IsANetworkUnderThePaperPresetAndForOneLevel) {
  EXPECT_EQ(Agent(point_maze("large"), {.preset = Preset::kPaper}).settings().top, Top::kNetwork);
  EXPECT_EQ(Agent(point_maze("large"), {.levels = 1}).settings().top, Top::kNetwork);
}

}  // namespace
}  // namespace hindsight::hac

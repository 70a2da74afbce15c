#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <hindsight/common/maps/map_graph.h>
#include <hindsight/common/support/error.h>
#include <hindsight/hierq/agent.h>
#include <hindsight/hierq/grid.h>

namespace hindsight::hierq {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const char* const kLake =
    "SFFFFFFF\nFFFFFFFF\nFFFHFFFF\nFFFFFHFF\nFFFHFFFF\nFHHFFFHF\nFHFFHFHF\nFFFHFFFG\n";

// Gymnasium's FrozenLake: a slippery move goes ahead or to either side, a third of the time each.
class FrozenLake final : public Environment<int> {
 public:
  explicit FrozenLake(bool slippery) : slippery_(slippery) {}

  static Task task(bool slippery) {
    Task task = discrete_task(64, 4, 100, [=] { return std::make_unique<FrozenLake>(slippery); });
    task.repeatable = false;
    return task;
  }

  static int moved(int state, int direction) {
    const Cell move = kMoves[direction % 4];
    return std::clamp(state / 8 + move.y, 0, 7) * 8 + std::clamp(state % 8 + move.x, 0, 7);
  }
  static bool is_hole(int state) { return kLake[state / 8 * 9 + state % 8] == 'H'; }

  static double best_slippery_rate() {
    std::vector<double> rate(64);
    rate[63] = 1;
    for (int step = 0; step < 100; ++step) {
      const std::vector<double> later = rate;
      for (int state = 0; state < 63; ++state) {
        for (int action = 0; action < 4 && !is_hole(state); ++action) {
          double sum = 0;
          for (int turn = 3; turn <= 5; ++turn) sum += later[moved(state, action + turn)];
          rate[state] = std::max(rate[state], sum / 3);
        }
      }
    }
    return rate[0];
  }

  void reset(const EpisodeKey& episode, int& state, int& goal) override {
    random_ = Random(episode.seed);
    state = state_ = 0;
    goal = 63;
  }

  Ending step(const int& action, int& state) override {
    state = state_ = moved(state_, slippery_ ? action + 3 + random_.below(3) : action);
    return state == 63 ? Ending::kSuccess : is_hole(state) ? Ending::kTerminated : Ending::kNone;
  }

 private:
  bool slippery_;
  Random random_;
  int state_ = 0;
};

// Walls on every fourth row and sixth column, with a door in each.
Map lattice(int width, int height) {
  std::vector<Tile> tiles;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const bool wall = (y % 4 == 3 && x % 6 != y % 5) || (x % 6 == 5 && y % 4 != x / 6 % 3);
      tiles.push_back(wall ? Tile::kWall : Tile::kFloor);
    }
  }
  return {width, height, tiles};
}

class ScratchFile {
 public:
  ~ScratchFile() { std::filesystem::remove(path); }

  const std::filesystem::path path =
      testing::TempDir() + fmt::format("hierq-{}-{}", getpid(), fmt::ptr(this));
};

std::string policy_bytes(Agent& agent) {
  const ScratchFile file;
  agent.save_policy(file.path);
  std::ostringstream bytes;
  bytes << std::ifstream(file.path, std::ios::binary).rdbuf();
  return bytes.str();
}

Budget steps(std::int64_t count) { return {.max_steps = count, .target_success = kNever}; }

TEST(Grid, AMoveIntoAWallOrOffTheMapStaysAndAHoleEndsTheEpisode) {
  const Grid grid(parse_map("S#G\n...\nH..\n"));
  const auto world = grid.task().make_environment();
  int state = 0;
  int goal = 0;
  world->reset({1, 0, true}, state, goal);
  EXPECT_EQ(grid.cell(goal), (Cell{2, 0}));
  EXPECT_EQ(world->shortest_steps(), 4);
  for (const int blocked : {0, 2, 3}) EXPECT_EQ(world->step(blocked, state), Ending::kNone);
  EXPECT_EQ(grid.cell(state), (Cell{0, 0}));
  world->step(1, state);
  EXPECT_EQ(world->step(1, state), Ending::kTerminated);
  EXPECT_EQ(grid.cell(state), (Cell{0, 2}));
  EXPECT_EQ(grid.state({0, 2}), state);
}

TEST(Grid, SlipsGoEvenlyInTheOtherThreeDirections) {
  const Grid grid(parse_map("..G\n.S.\n...\n"), {.slip = 0.3});
  const auto world = grid.task().make_environment();
  std::vector<double> share(grid.states());
  Random seeds(1);
  for (int episode = 0, state = 0, goal = 0; episode < 10'000; ++episode) {
    world->reset({seeds.bits(), episode, true}, state, goal);
    world->step(2, state);
    share[state] += 1e-4;
  }
  EXPECT_THAT(share, testing::Pointwise(testing::DoubleNear(0.015),
                                        {0.0, 0.1, 0.0, 0.1, 0.0, 0.7, 0.0, 0.1, 0.0}));
}

TEST(Grid, OptimumMatchesCasesWorkedByHand) {
  // Each try gets through with 0.7, and otherwise bumps.
  EXPECT_NEAR(Grid(parse_map("SG"), {.slip = 0.3}).optimum().mean_steps, 1 / 0.7, 0.01);
  // Of the tries that do not bump, seven reach the goal for each one that falls.
  EXPECT_NEAR(Grid(parse_map("HSG"), {.slip = 0.3}).optimum().success_rate, 0.875, 1e-4);
  EXPECT_NEAR(Grid(parse_map("...#..")).optimum().mean_steps, (1.5 + 1 + 1.5 + 1 + 1) / 5, 1e-9);
}

TEST(Grid, ScenarioRowsThatCannotBeRunAreSkipped) {
  const Grid grid(parse_map("...#.\n.H.#.\n"));
  const std::vector<ScenarioRow> rows = parse_scenario(R"(version 1
      0 m 5 2  0 1  2 1  0
      0 m 5 2  0 0  0 0  0
      0 m 5 2  0 0  3 0  0
      0 m 5 2  0 0  4 0  0
      0 m 5 2  0 0  1 1  0
      0 m 5 2  0 0  9 -1 0
      0 m 9 9  0 0  1 0  0
      0 m 5 2  4 0  4 1  0)");
  const ScenarioTask scenario = grid.scenario(rows);
  EXPECT_EQ(scenario.episodes, 2);
  EXPECT_THAT(scenario.skipped,
              testing::ElementsAre("line 3: its start is its goal",
                                   "line 4: its goal at x 3, y 0 is a wall",
                                   "line 5: no path joins its start and goal",
                                   "line 6: its goal at x 1, y 1 is a hole",
                                   "line 7: its goal at x 9, y -1 is outside the map",
                                   "line 8: it is for a map of 9 x 9, but this one is 5 x 2"));
  Agent agent(grid.task());
  agent.train();
  EXPECT_EQ(evaluate(agent.policy(), scenario.task, {.episodes = 2}).mean_steps(), 2.5);
  EXPECT_THAT([&] { Grid(four_rooms()).scenario(rows); },
              ThrowsMessage<InputError>(HasSubstr("for a map of 5 x 2")));
}

TEST(Grid, AStepLimitBelowTheShortestPathIsRefused) {
  const Map map = parse_map("S.....G..\n");
  EXPECT_THAT([&] { Grid(map, {.step_limit = 5}); },
              ThrowsMessage<InputError>(HasSubstr("the shortest path to a goal has 6 steps")));
  EXPECT_EQ(Grid(map, {.step_limit = 6}).task().step_limit, 6);
}

TEST(Grid, AFineImageGetsLargerCells) {
  const Map fine(400, 400, std::vector(400 * 400, Tile::kFloor), MapFrame{0.05, 0, 0});
  EXPECT_EQ(Grid(fine).states(), 133 * 133);
  EXPECT_EQ(Grid(fine, {.cell_size = 0.5}).states(), 40 * 40);
  EXPECT_THAT([&] { Grid(fine, {.cell_size = 0.12}); },
              ThrowsMessage<InputError>(HasSubstr("a multiple of the map's resolution, 0.05")));
}

TEST(HierQ, LearnsFourRoomsAtEveryDepthUnderBothPresets) {
  struct Case {
    Preset preset;
    int levels;
    int max_steps;
  };
  const Grid grid(four_rooms());
  ASSERT_EQ(grid.states(), 104);
  for (const auto [preset, levels, max_steps] : std::vector<Case>{{Preset::kFast, 1, 1700},
                                                                  {Preset::kFast, 2, 1800},
                                                                  {Preset::kFast, 3, 2200},
                                                                  {Preset::kFast, 4, 2200},
                                                                  {Preset::kPaper, 1, 16'000},
                                                                  {Preset::kPaper, 2, 14'000},
                                                                  {Preset::kPaper, 3, 19'000},
                                                                  {Preset::kPaper, 4, 60'000}}) {
    Agent agent(grid.task(), {.levels = levels, .preset = preset, .seed = 1});
    const Summary summary = agent.train({.max_steps = max_steps});
    EXPECT_TRUE(summary.solved) << levels << " levels in " << max_steps;
    EXPECT_GE(summary.success_rate, 0.97);
    for (int level = 0; level < levels; ++level) {
      const LevelProgress& progress = agent.history().back().levels[level];
      EXPECT_LT(progress.lowest_q, progress.highest_q);
      EXPECT_LE(progress.highest_q, 0);
      EXPECT_GE(progress.critic_loss, 0);
    }
  }
}

TEST(HierQ, UpperLevelsProposeSubgoalsSeveralStepsAway) {
  Agent agent(Grid(lattice(29, 15)).task());
  ASSERT_TRUE(agent.train({.max_steps = 6000}).solved);
  std::vector<double> steps(3);
  std::vector<double> count(3);
  agent.evaluate({.on_trace = [&](const Trace& trace) {
    for (const Trace::Subgoal& subgoal : trace.subgoals) {
      steps[subgoal.level] += subgoal.steps;
      ++count[subgoal.level];
    }
  }});
  EXPECT_GT(steps[1] / count[1], 1.5);
  EXPECT_GT(steps[2] / count[2], 1.5 * steps[1] / count[1]);
}

TEST(HierQ, FindsShortestPathsOnAMapThatIsNotSquare) {
  Agent agent(Grid(lattice(71, 23)).task(), {.threads = 1});
  ASSERT_TRUE(agent.train({.max_steps = 20'000}).solved);
  const Evaluation test = agent.evaluate({.episodes = 500});
  EXPECT_EQ(test.success_rate(), 1);
  EXPECT_LT(test.path_ratio(), 1.01);
  const std::size_t states = agent.policy().states();
  EXPECT_LT(policy_bytes(agent).size(), states * states);
}

TEST(HierQ, TrainingGoesOnUntilSmallRegionsAreLearned) {
  std::string text;
  for (int row = 0; row < 20; ++row) text += std::string(20, '.') + (row % 6 < 2 ? "#.\n" : "##\n");
  for (int seed = 0; seed < 5; ++seed) {
    Agent agent(Grid(parse_map(text)).task(), {.seed = seed});
    ASSERT_TRUE(agent.train({.max_steps = 110'000}).solved);
    EXPECT_GE(agent.evaluate({.episodes = 2000}).success_rate(), 0.99);
  }
}

TEST(HierQ, SlipCostsLittleMoreThanItMust) {
  const Grid grid(four_rooms(), {.slip = 0.2});
  Agent agent(grid.task());
  ASSERT_TRUE(agent.train({.max_steps = 7000}).solved);
  const Evaluation test = agent.evaluate({.episodes = 2000});
  EXPECT_GE(test.success_rate(), 0.95);
  EXPECT_LE(test.mean_steps(), 1.25 * grid.optimum().mean_steps);
}

TEST(HierQ, TakesTheLongWayRoundHolesWhenMovesSlip) {
  const Grid grid(parse_map("S.......G\n.HHHHHHH.\n.........\n.........\n.........\n"),
                  {.slip = 0.2});
  Agent agent(grid.task());
  EXPECT_THAT(agent.notes().back(), HasSubstr("best possible success rate"));
  EXPECT_LT(agent.terms().target.success, grid.optimum().success_rate);
  ASSERT_TRUE(agent.train({.max_steps = 4000}).solved);
  EXPECT_GE(agent.evaluate({.episodes = 3000}).success_rate(), 0.9 * grid.optimum().success_rate);
}

TEST(HierQ, LearnsFrozenLakeWithNoHints) {
  Agent firm(FrozenLake::task(false));
  EXPECT_EQ(firm.train({.max_steps = 200}).success_rate, 1);
  EXPECT_EQ(firm.evaluate().mean_steps(), 14);

  Agent slippery(FrozenLake::task(true));
  slippery.train(steps(60'000));
  EXPECT_GE(slippery.evaluate({.episodes = 4000}).success_rate(),
            0.9 * FrozenLake::best_slippery_rate());
}

TEST(HierQ, ABorderDoesNotChangeTheRun) {
  const Map open = lattice(11, 7);
  Agent first(Grid(open).task());
  Agent second(Grid(open.with_border()).task());
  first.train();
  second.train();
  EXPECT_TRUE(policy_bytes(first) == policy_bytes(second));
}

TEST(HierQ, AResumedRunGivesTheSamePolicy) {
  const Task task = Grid(parse_map(kLake), {.slip = 0.2}).task();
  for (const Preset preset : {Preset::kFast, Preset::kPaper}) {
    const Options options{.preset = preset, .lanes = 2, .test_rate = 0.3};
    Agent whole(task, options);
    whole.train(steps(6000));
    const ScratchFile checkpoint;
    Agent(task, options).save_checkpoint(checkpoint.path);
    for (const int stop : {77, 311, 2500, 6000}) {
      Agent resumed(task, options);
      resumed.load_checkpoint(checkpoint.path);
      resumed.train(steps(stop));
      EXPECT_EQ(policy_bytes(resumed) == policy_bytes(whole), stop == 6000);
      resumed.save_checkpoint(checkpoint.path);
    }
  }
}

TEST(HierQ, NeitherThreadsNorAStopInsideAReplayChangeThePolicy) {
  struct StopInReplay : Monitor {
    void on_pause(const Summary& so_far) override {
      stalled |= so_far.steps == std::exchange(steps, so_far.steps);
    }
    bool interrupted() override { return stalled; }

    std::int64_t steps = -1;
    bool stalled = false;
  };

  const Task task = Grid(lattice(71, 23)).task();
  Agent whole(task, {.threads = 1});
  whole.train();

  Agent stopped(task, {.threads = 1});
  StopInReplay monitor;
  ASSERT_TRUE(stopped.train({}, monitor).interrupted);
  const ScratchFile checkpoint;
  stopped.save_checkpoint(checkpoint.path);
  Agent resumed(task, {.threads = 3});
  resumed.load_checkpoint(checkpoint.path);
  resumed.train();
  EXPECT_TRUE(policy_bytes(resumed) == policy_bytes(whole));
}

TEST(HierQ, ALoadedPolicyActsAsTheAgentDoes) {
  const Task task = Grid(four_rooms(), {.slip = 0.1}).task();
  for (const Preset preset : {Preset::kFast, Preset::kPaper}) {
    Agent agent(task, {.preset = preset});
    agent.train(steps(3000));
    const ScratchFile file;
    agent.save_policy(file.path);
    Policy policy = Policy::load(file.path);
    agent.evaluate({.episodes = 30, .on_trace = [&](const Trace& trace) {
                      policy.reset();
                      for (std::size_t step = 0; step < trace.actions.size(); ++step) {
                        ASSERT_EQ(policy.act(trace.states[step][0], trace.goal[0]),
                                  trace.actions[step][0]);
                      }
                    }});
    EXPECT_THAT([&] { policy.act(104, 0); }, ThrowsMessage<InputError>(HasSubstr("state is 104")));
    EXPECT_THAT([&] { evaluate(policy, FrozenLake::task(false)); },
                ThrowsMessage<InputError>(HasSubstr("104 states")));
  }
}

TEST(HierQ, OnlyATaskThatCannotFitIsRefusedWithTheEstimateAndTheOption) {
  const auto make = [](int states, Preset preset) {
    return [=] {
      Agent(discrete_task(states, 4, 100, FrozenLake::task(false).make_environment),
            {.preset = preset});
    };
  };
  EXPECT_NO_THROW(make(kMaxStates, Preset::kFast)());
  EXPECT_THAT(
      make(20'000, Preset::kPaper),
      ThrowsMessage<InputError>(testing::ContainsRegex("may need 14\\.. GB.*set max_memory=15")));
  EXPECT_THAT(make(70'000, Preset::kFast),
              ThrowsMessage<InputError>(HasSubstr("at most 65535 states")));
}

TEST(HierQ, ARunThatOutgrowsItsMemoryEndsAndResumesExactlyWithMore) {
  const Task task = Grid(lattice(29, 15)).task();
  Agent whole(task);
  whole.train();

  Agent cramped(task, {},
                Settings{.max_memory = 1.001 * estimate_memory(task, 3, whole.settings()) / 1e9});
  const Summary summary = cramped.train();
  EXPECT_FALSE(summary.solved);
  EXPECT_THAT(summary.message, HasSubstr("outgrown max_memory"));
  const ScratchFile checkpoint;
  cramped.save_checkpoint(checkpoint.path);
  Agent resumed(task);
  resumed.load_checkpoint(checkpoint.path);
  resumed.train();
  EXPECT_TRUE(policy_bytes(resumed) == policy_bytes(whole));
}

TEST(HierQ, TablesLargerThanTheMachineAreRefusedBeforeTheyAreMade) {
  const Task task = discrete_task(60'000, 4000, 100, FrozenLake::task(false).make_environment);
  EXPECT_THAT([&] { Agent(task, {}, Settings{.replay = false, .max_memory = kNever}); },
              ThrowsMessage<InputError>(HasSubstr("but this process can have")));
}

TEST(HierQ, AHorizonThatCannotCoverTheMapGetsAWarning) {
  const Task task = Grid(four_rooms()).task();
  EXPECT_THAT(Agent(task).warnings(), testing::IsEmpty());
  EXPECT_THAT(Agent(task, {.horizon = 2}).warnings(),
              testing::ElementsAre(HasSubstr("covers 8 steps, but the longest path has 20")));
}

TEST(HierQ, DefaultsFollowTheStepLimitAndNotTheMap) {
  const Agent firm(Grid(parse_map("S.G"), {.step_limit = 400}).task());
  const Agent slippery(Grid(four_rooms(), {.slip = 0.2, .step_limit = 400}).task());
  for (const Agent* agent : {&firm, &slippery}) {
    EXPECT_EQ(agent->options().horizon, 5);
    EXPECT_EQ(agent->settings().learning_rate, std::nullopt);
  }
}

TEST(HierQ, AStateOutsideTheTaskIsRefused) {
  Task task = FrozenLake::task(false);
  task.states = 60;
  EXPECT_THAT([&] { Agent(task).train(); }, ThrowsMessage<InputError>(HasSubstr("goal is 63")));
}

}  // namespace
}  // namespace hindsight::hierq

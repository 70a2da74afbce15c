#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include <gtest/gtest.h>

#include <hindsight/common/maps/map_graph.h>
#include <hindsight/hierq/grid.h>
#include <hindsight/hierq/learner.h>

namespace hindsight::hierq {
namespace {

constexpr double kGamma = 0.9;
constexpr double kLowest = -1 / (1 - kGamma);
const char* const kSmallMap = "....#\n.#H..\n...#.\n";

// Algorithm 2 of the paper as it is written, on a full Q(state, goal, choice) for each level.
class DenseTable {
 public:
  DenseTable(int states, int levels, double rate) : states_(states), rate_(rate) {
    for (int level = 0; level < levels; ++level) {
      q_.emplace_back(states * states, std::vector<double>(level == 0 ? 4 : states, kLowest));
    }
  }

  double best(int level, int state, int goal) const {
    return std::ranges::max(q_[level][state * states_ + goal]);
  }

  void update(int level, int state, int choice, int next, bool fell) {
    for (int goal = 0; goal < states_; ++goal) {
      const double target = fell           ? kLowest
                            : next == goal ? 0
                                           : -1 + kGamma * best(level, next, goal);
      double& q = q_[level][state * states_ + goal][choice];
      q += (level == 0 ? rate_ : 1) * (target - q);
    }
  }

 private:
  int states_;
  double rate_;
  std::vector<std::vector<std::vector<double>>> q_;
};

// A learner that is fed by hand.
struct Pupil {
  Pupil(const Task& task, const Options& options, const Settings& settings)
      : learner(workers, task.states, task.actions, task.step_limit, options.resolved(task),
                settings.resolved(task, options)) {}

  void step(int state, int action, int next, Ending ending = Ending::kNone, int goal = 0) {
    if (trail.empty() || trail.back() != state) trail = {state};
    const Record<int> record{0,     state, action, next, goal, 1, Result::kPrimitive,
                             false, false, ending};
    learner.record(0, record);
    for (int level = 1; level < learner.hierarchy().levels; ++level) {
      learner.record_window(level, window(level), record);
    }
    trail.push_back(next);
    while (!learner.prepare()) {
    }
  }

  std::span<const int> window(int level) const {
    const auto length = static_cast<std::size_t>(std::pow(learner.hierarchy().horizon, level));
    return std::span(trail).last(std::min(length, trail.size()));
  }

  void miss(int state, int subgoal, int next, bool tested) {
    learner.record(0,
                   {1, state, subgoal, next, 0, 2, Result::kMissed, tested, false, Ending::kNone});
  }

  int choice(int level, int state, int goal) {
    int chosen = -1;
    const Decision<int> decision{&state, &goal, &chosen};
    learner.act(level, std::span(&decision, 1));
    return chosen;
  }

  Workers workers{1};
  Learner learner;
  std::vector<int> trail;
};

// Random episodes, told to the pupil and to the dense table if there is one.
void wander(const Grid& grid, int steps, Pupil& pupil, DenseTable* dense = nullptr) {
  const auto world = grid.task().make_environment();
  Random random(5);
  Ending ending = Ending::kTimeLimit;
  for (int state = 0, goal = 0, next = 0; steps > 0; --steps, state = next) {
    if (ending != Ending::kNone) {
      world->reset({random.bits(), 0, true}, state, goal);
      pupil.trail = {state};
    }
    const int action = random.below(4);
    ending = world->step(action, next);
    for (int level = 0; dense != nullptr && level < pupil.learner.hierarchy().levels; ++level) {
      const bool fell = ending == Ending::kTerminated;
      if (level == 0) dense->update(0, state, action, next, fell);
      for (const int past : level == 0 ? std::span<const int>() : pupil.window(level)) {
        dense->update(level, past, next, next, fell);
      }
    }
    pupil.step(state, action, next, ending, goal);
  }
}

Settings paper_settings(bool replay) {
  Settings settings = Settings::of(Preset::kPaper);
  settings.gamma = kGamma;
  settings.replay = replay;
  settings.learning_rate = 1;
  settings.replay_interval = 1;
  return settings;
}

// A corridor of five states, in which action 0 moves on.
const Task kCorridor = discrete_task(5, 2, 100, nullptr);

TEST(Learner, OnlineValuesFollowADenseTableFromTheFirstSteps) {
  for (const int steps : {15, 60, 1000}) {
    const Grid grid(parse_map(kSmallMap), {.slip = 0.1});
    Settings settings = paper_settings(false);
    settings.learning_rate = 0.5;
    Pupil pupil(grid.task(), {.levels = 3, .horizon = 2}, settings);
    DenseTable dense(grid.states(), 3, 0.5);
    wander(grid, steps, pupil, &dense);
    int learned = 0;
    for (int level = 0; level < 3; ++level) {
      for (int state = 0; state < grid.states(); ++state) {
        for (int goal = 0; goal < grid.states(); ++goal) {
          if (state == goal) continue;
          ASSERT_NEAR(pupil.learner.value(level, state, goal), dense.best(level, state, goal),
                      1e-4);
          learned += dense.best(level, state, goal) > kLowest + 1;
        }
      }
    }
    EXPECT_GT(learned, 10);
  }
}

TEST(Learner, ReplayConvergesToTheValuesOfADenseTable) {
  const Grid grid(parse_map(kSmallMap));
  const MapGraph graph(grid.map());
  Pupil pupil(grid.task(), {.levels = 3, .horizon = 2}, paper_settings(true));
  DenseTable dense(grid.states(), 3, 1);
  wander(grid, 20'000, pupil, &dense);
  for (int level = 0; level < 3; ++level) {
    for (int goal = 0; goal < graph.size(); ++goal) {
      const std::vector<int> distance = graph.distances(goal);
      for (int state = 0; state < graph.size(); ++state) {
        // A lower level learns no goals beyond its reach.
        if (state == goal || (level < 2 && distance[state] > 2 << level)) continue;
        ASSERT_NEAR(pupil.learner.value(level, state, goal), dense.best(level, state, goal), 1e-4);
      }
    }
  }
}

TEST(Learner, ConvergedValuesAreTheOraclesDistances) {
  const Grid grid(parse_map(kSmallMap));
  const MapGraph graph(grid.map());
  for (const bool replay : {false, true}) {
    // Priced by steps, every level counts the same thing as level 0.
    Pupil pupil(grid.task(), {.levels = 2, .horizon = 12}, {.replay = replay, .gamma = kGamma});
    wander(grid, 5000, pupil);
    for (int level = 0; level < 2; ++level) {
      for (int goal = 0; goal < graph.size(); ++goal) {
        for (int state = 0; state < graph.size(); ++state) {
          const int penalties = std::max(graph.distances(goal)[state] - 1, 0);
          ASSERT_NEAR(pupil.learner.value(level, state, goal),
                      kLowest * (1 - std::pow(kGamma, penalties)), 1e-4);
        }
      }
    }
  }
}

TEST(Learner, ReplayAveragesOverWhatAMoveHasDone) {
  Pupil pupil(kCorridor, {.levels = 1, .horizon = 100}, {.gamma = kGamma});
  pupil.step(0, 0, 1);
  pupil.step(0, 0, 1);
  pupil.step(0, 0, 0);
  pupil.step(0, 0, 4, Ending::kTerminated);
  // Q = ½ × 0 + ¼ × (−1 + γQ) + ¼ × lowest
  EXPECT_NEAR(pupil.learner.value(0, 0, 1), (-0.25 + 0.25 * kLowest) / (1 - 0.25 * kGamma), 1e-4);
}

TEST(Learner, KnowsOnlyWhatItHasExperienced) {
  for (const bool replay : {false, true}) {
    Pupil pupil(kCorridor, {.levels = 1, .horizon = 100}, paper_settings(replay));
    pupil.step(0, 1, 1);
    EXPECT_EQ(pupil.learner.value(0, 0, 1), 0);
    EXPECT_NEAR(pupil.learner.value(0, 1, 0), kLowest, 1e-5);
  }
}

TEST(Learner, AFailedTestWithdrawsASubgoalThatWasReachedByLuck) {
  for (const bool replay : {false, true}) {
    Pupil pupil(kCorridor, {.levels = 2, .horizon = 2}, paper_settings(replay));
    const auto walk = [&] {
      for (int state = 0; state < 2; ++state) pupil.step(state, 0, state + 1);
    };
    const auto idle = [&] {
      for (int step = 0; step < 10; ++step) pupil.step(4, 1, 4);
    };
    walk();
    idle();
    EXPECT_EQ(pupil.choice(1, 0, 2), 2);

    pupil.miss(0, 2, 1, /*tested=*/false);
    idle();
    EXPECT_EQ(pupil.choice(1, 0, 2), 2);

    pupil.miss(0, 2, 1, /*tested=*/true);
    idle();
    EXPECT_EQ(pupil.choice(1, 0, 2), 1);
    EXPECT_NEAR(pupil.learner.value(1, 0, 2), -1, 1e-5);

    walk();
    idle();
    EXPECT_EQ(pupil.choice(1, 0, 2), 2);
  }
}

TEST(Learner, WithoutHindsightGoalsOnlyThePursuedGoalIsLearned) {
  Pupil pupil(kCorridor, {.levels = 1, .horizon = 100, .hindsight_goals = false},
              {.gamma = kGamma, .learning_rate = 1});
  pupil.step(1, 0, 2, Ending::kSuccess, /*goal=*/2);
  pupil.step(0, 0, 1, Ending::kNone, /*goal=*/2);
  EXPECT_NEAR(pupil.learner.value(0, 0, 2), -1, 1e-5);
  EXPECT_NEAR(pupil.learner.value(0, 0, 1), kLowest, 1e-5);
}

TEST(Learner, WithoutHindsightActionsOnlyProposedSubgoalsAreLearned) {
  Pupil pupil(kCorridor, {.levels = 2, .horizon = 2, .hindsight_actions = false},
              paper_settings(false));
  pupil.step(0, 0, 1);
  pupil.step(1, 0, 2);
  EXPECT_NEAR(pupil.learner.value(1, 0, 2), kLowest, 1e-5);
  pupil.miss(0, 3, 2, /*tested=*/false);
  EXPECT_EQ(pupil.choice(1, 0, 2), 3);
}

TEST(Subgoals, AFullListKeepsItsSingleStepsAndASampleThatIgnoresOrder) {
  const auto kept = [](bool rising) {
    Subgoals subgoals(100, 5);
    for (int index = 1; index < 100; ++index) {
      const int subgoal = rising ? index : 100 - index;
      subgoals.add(0, subgoal, subgoal, /*one_step=*/subgoal == 50, 1);
    }
    std::map<int, bool> result;
    for (const Subgoals::Entry& entry : subgoals.from(0)) result[entry.subgoal] = entry.lot == 0;
    return result;
  };
  EXPECT_EQ(kept(true).size(), 6);
  EXPECT_TRUE(kept(true)[50]);
  EXPECT_EQ(kept(true), kept(false));
}

TEST(Choices, RunsGiveBackEveryChoiceAndNoneInTheGaps) {
  const std::vector<int> goals = {7, 1, 2, 6, 5, 4, 0};
  Choices choices(8, goals);
  choices.append(0, 0, std::vector<std::uint16_t>{3, 3});
  choices.append(0, 2, std::vector<std::uint16_t>{3, 1});
  choices.append(0, 5, std::vector<std::uint16_t>{kNone, 1});
  const std::vector<int> expected = {1, 3, 3, kNone, kNone, kNone, 1, 3};
  for (int goal = 0; goal < 8; ++goal) {
    EXPECT_EQ(choices.at(0, goal), expected[goal]);
    EXPECT_EQ(choices.at(1, goal), kNone);
  }
}

}  // namespace
}  // namespace hindsight::hierq

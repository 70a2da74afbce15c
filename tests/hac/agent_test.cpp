#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <hindsight/hac/agent.h>
#include <hindsight/hac/tasks/mountain_car.h>
#include <hindsight/hac/tasks/point_maze.h>

#include "support/allocations.h"
#include "support/refused.h"
#include "support/scratch.h"

namespace hindsight::hac {
namespace {

constexpr Budget kBriefly{.max_steps = 700, .target_success = kNever};

// The U maze with short episodes, so that the evaluations that end training are short too.
Task short_maze() { return point_maze(named_maze("u")->map, 60); }

std::string policy_bytes(const Task& task, const Options& options, Top top = Top::kNetwork) {
  const test::Scratch scratch;
  Agent agent(task, options, Settings{.top = top});
  agent.train(kBriefly);
  agent.save_policy(scratch / "policy");
  return test::read_bytes(scratch / "policy");
}

class EitherTop : public testing::TestWithParam<Top> {};
INSTANTIATE_TEST_SUITE_P(Hac, EitherTop, testing::Values(Top::kNetwork, Top::kTable),
                         [](const auto& top) {
                           return top.param == Top::kTable ? "Table" : "Network";
                         });

TEST_P(EitherTop, TheSeedAloneDecidesThePolicyOnAnyNumberOfThreads) {
  Task task = short_maze();
  for (const bool costly : {false, true}) {  // costly lanes are spread over the threads too
    task.costly = costly;
    const std::string bytes = policy_bytes(task, {.seed = 1, .threads = 1}, GetParam());
    EXPECT_TRUE(bytes == policy_bytes(task, {.seed = 1, .threads = 2}, GetParam()));
    EXPECT_FALSE(bytes == policy_bytes(task, {.seed = 2, .threads = 1}, GetParam()));
  }
}

TEST_P(EitherTop, ResumesExactlyAfterTheReplayHasWrapped) {
  const test::Scratch scratch;
  const Options options{.threads = 1, .lanes = 3};
  const Settings settings{.top = GetParam(), .replay_steps = Settings::kFewestReplaySteps};
  Agent first(short_maze(), options, settings);
  first.train({.max_steps = 1100, .target_success = kNever});
  first.save_checkpoint(scratch / "checkpoint");
  Agent second(short_maze(), options, settings);
  second.load_checkpoint(scratch / "checkpoint");
  const auto finish = [&](Agent& agent) {
    agent.train({.max_steps = 1400, .target_success = kNever});
    agent.save_policy(scratch / "policy");
    return test::read_bytes(scratch / "policy");
  };
  EXPECT_TRUE(finish(first) == finish(second));
}

TEST(Hac, EachAblationChangesWhatIsLearned) {
  const std::string usual = policy_bytes(short_maze(), {.threads = 1});
  for (const Options& options : {Options{.threads = 1, .test_rate = 0},
                                 {.threads = 1, .penalize_noisy_misses = true},
                                 {.threads = 1, .hindsight_actions = false},
                                 {.threads = 1, .hindsight_goals = false}}) {
    EXPECT_FALSE(policy_bytes(short_maze(), options) == usual);
  }
}

TEST_P(EitherTop, ASavedPolicyActsAsTheAgentDoesAndAllocatesNothing) {
  const test::Scratch scratch;
  for (int levels = GetParam() == Top::kTable ? 2 : 1; levels <= 4; ++levels) {
    Agent agent(short_maze(), {.levels = levels, .threads = 1}, Settings{.top = GetParam()});
    agent.train(kBriefly);
    agent.save_policy(scratch / "policy");
    Policy policy = Policy::load(scratch / "policy");
    int steps = 0;
    const auto follow = [&](const Trace& trace) {
      policy.reset();
      for (std::size_t i = 0; i < trace.actions.size(); ++i, ++steps) {
        const long before = test::allocations();
        const std::span<const float> action = policy.act(trace.states[i], trace.goal);
        ASSERT_EQ(test::allocations(), before);
        ASSERT_EQ(Vector(action.begin(), action.end()), trace.actions[i]);
      }
    };
    agent.evaluate({.episodes = 10, .on_trace = follow});
    EXPECT_GT(steps, 100);
  }
}

TEST(Hac, APolicyRefusesWhatIsNotItsTask) {
  Policy policy = Agent(point_maze()).policy();
  const Vector goal{1, 1};
  EXPECT_THAT([&] { policy.act(Vector{0, 0}, goal); }, test::refused("has 2 numbers; expected 4"));
  EXPECT_THAT([&] { policy.act(Vector{0, NAN, 0, 0}, goal); }, test::refused("nan at index 1"));
  EXPECT_THAT([&] { policy.evaluate(mountain_car()); }, test::refused("has 2 numbers; expected 4"));
}

// A point maze whose states are `bad` from the second episode on.
class Fickle final : public Environment<Vector> {
 public:
  Fickle(Vector bad, bool from_reset) : bad_(std::move(bad)), from_reset_(from_reset) {}

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    maze_->reset(episode, state, goal);
    spoiled_ = episode.index > 0;
    if (spoiled_ && from_reset_) state = bad_;
  }

  Ending step(const Vector& action, Vector& state) override {
    const Ending ending = maze_->step(action, state);
    if (spoiled_) state = bad_;
    return ending;
  }

 private:
  std::unique_ptr<Environment<Vector>> maze_ = point_maze().make_environment();
  Vector bad_;
  bool from_reset_;
  bool spoiled_ = false;
};

TEST(Hac, AStateOfTheWrongSizeOrNotFiniteIsRefusedBeforeItIsRead) {
  const std::vector<std::pair<Vector, std::string>> faults = {
      {Vector(1), "has 1 numbers; expected 4"},
      {Vector(100'000), "has 100000 numbers; expected 4"},
      {{0, 0, NAN, 0}, "state has nan at index 2"}};
  for (const auto& fault : faults) {
    for (const bool from_reset : {false, true}) {
      Task task = short_maze();
      task.make_environment = [=] { return std::make_unique<Fickle>(fault.first, from_reset); };
      Agent agent(task, {.threads = 1});
      const auto refused = test::refused(fault.second);
      EXPECT_THAT([&] { agent.evaluate(); }, refused);
      EXPECT_THAT([&] { agent.policy().evaluate(task); }, refused);
      EXPECT_THAT([&] { agent.train(kBriefly); }, refused);
    }
  }
}

TEST(Hac, TrainingNetworksAllocatesNothingOnceWarm) {
  struct Counter final : Monitor {
    void on_pause(const Summary& so_far) override {
      if (so_far.steps < 300) return;
      if (warm_steps == 0) {
        warm_steps = so_far.steps;
        when_warm = test::allocations();
      }
      at_last = test::allocations();
    }
    long warm_steps = 0, when_warm = 0, at_last = 0;
  } counter;
  Agent agent(short_maze(), {.threads = 1, .lanes = 2, .validation_interval = kMaxCount},
              Settings{.top = Top::kNetwork, .replay_steps = Settings::kFewestReplaySteps});
  agent.train({.max_steps = 3000}, counter);
  ASSERT_LT(counter.warm_steps, 1000) << "the replay should fill and wrap while it is watched";
  EXPECT_EQ(counter.at_last, counter.when_warm);
}

}  // namespace
}  // namespace hindsight::hac

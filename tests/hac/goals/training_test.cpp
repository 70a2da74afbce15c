#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include <gtest/gtest.h>

#include <hindsight/hac/agent.h>
#include <hindsight/hac/choosers/discrete/action_heads.h>

#include "support/refused.h"
#include "support/scratch.h"

namespace hindsight::hac {
namespace {

// A point in a square, whose goal circles by `turn` in each step.
class Pursuit final : public Environment<Vector> {
 public:
  Pursuit(float turn, bool discrete) : turn_(turn), discrete_(discrete) {}

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    Random random(episode.seed);
    const auto draw = [&] { return static_cast<float>(random.uniform(-1, 1)); };
    state = state_ = {draw(), draw()};
    goal = goal_ = {0.7F * draw(), 0.7F * draw()};
  }

  Ending step(const Vector& action, Vector& state) override {
    for (int i = 0; i < 2; ++i) {
      if (discrete_ && action[i] != -1 && action[i] != 0 && action[i] != 1)
        ADD_FAILURE() << action[i];
      state_[i] = std::clamp(state_[i] + 0.1F * action[i], -1.0F, 1.0F);
    }
    goal_ = {std::cos(turn_) * goal_[0] - std::sin(turn_) * goal_[1],
             std::sin(turn_) * goal_[0] + std::cos(turn_) * goal_[1]};
    state = state_;
    const bool near = std::hypot(state_[0] - goal_[0], state_[1] - goal_[1]) <= 0.15F;
    return near ? Ending::kSuccess : Ending::kNone;
  }

  bool move_goal(Vector& goal) override {
    goal = goal_;
    return turn_ != 0;
  }

 private:
  float turn_;
  bool discrete_;
  Vector state_;
  Vector goal_;
};

Task pursuit(float turn, bool discrete = false) {
  Task task{.state_size = 2,
            .action_bounds = {{-1, 1}, {-1, 1}},
            .goal = {{{.index = 0, .tolerance = 0.15F}, {.index = 1, .tolerance = 0.15F}},
                     Projection::Region::kBall},
            .discrete_actions = discrete};
  task.step_limit = 50;
  task.make_environment = [=] { return std::make_unique<Pursuit>(turn, discrete); };
  return task;
}

std::vector<Trace> traces_of(Policy& policy, const Task& task) {
  std::vector<Trace> traces;
  policy.evaluate(task,
                  {.episodes = 5, .on_trace = [&](const Trace& each) { traces.push_back(each); }});
  return traces;
}

TEST(MovingGoal, IsMeasuredAndCaught) {
  EXPECT_FALSE(measure(pursuit(0), 0).task.goal_moves);
  Agent agent(pursuit(0.05F), {.levels = 1});
  EXPECT_TRUE(agent.task().goal_moves);
  EXPECT_TRUE(agent.train({.max_steps = 40'000}).solved);
}

TEST(MovingGoal, IsFollowedByADeployedPolicyAsInEvaluation) {
  Agent agent(pursuit(0.05F), {.levels = 2}, Settings{.top = Top::kNetwork});
  agent.train({.max_steps = 2000});
  const test::Scratch scratch;
  agent.policy().save(scratch / "policy");
  Policy policy = Policy::load(scratch / "policy");
  for (const Trace& trace : traces_of(policy, agent.task())) {
    ASSERT_EQ(trace.goals.size(), trace.states.size());
    EXPECT_EQ(trace.goals.front(), trace.goal);
    policy.reset();
    for (std::size_t step = 0; step < trace.actions.size(); ++step) {
      ASSERT_THAT(policy.act(trace.states[step], trace.goals[step]),
                  testing::ElementsAreArray(trace.actions[step]));
    }
  }
}

TEST(MovingGoal, AndDiscreteActionsSurviveACheckpointInMidEpisode) {
  const auto make = [] { return Agent(pursuit(0.05F, /*discrete=*/true), {.levels = 2}); };
  const test::Scratch scratch;
  Agent whole = make();
  whole.train({.max_steps = 1517});
  whole.save_checkpoint(scratch / "checkpoint");
  Agent resumed = make();
  resumed.load_checkpoint(scratch / "checkpoint");
  std::vector<Vector> actions[2];
  for (Agent* agent : {&whole, &resumed}) {
    agent->train({.max_steps = 2500});
    Policy policy = agent->policy();
    actions[agent == &resumed] = traces_of(policy, agent->task()).front().actions;
  }
  EXPECT_EQ(actions[0], actions[1]);
}

TEST(DiscreteActions, AreLearnedAloneAndUnderATable) {
  for (const int levels : {1, 2}) {
    Agent agent(pursuit(0, /*discrete=*/true), {.levels = levels});
    EXPECT_TRUE(agent.train({.max_steps = 30'000}).solved) << levels;
  }
}

TEST(DiscreteActions, AreValuedByTheStepsThatAreLeft) {
  Agent agent(pursuit(0, /*discrete=*/true), {.levels = 1});
  agent.train({.max_steps = 30'000});
  const auto values = agent.values(std::vector<Vector>{{0.3F, 0}, {-0.7F, 0}}, {0.5F, 0});
  EXPECT_GT(values[0], -3);
  EXPECT_LT(values[1], -4.5) << "ten steps more, discounted";
}

TEST(DiscreteActions, NeedWholeBounds) {
  Task task = pursuit(0, /*discrete=*/true);
  task.action_bounds[1].high = 0.5F;
  EXPECT_THAT([&] { task.validate(); }, test::refused("action_bounds[1] is [-1, 0.5]"));
}

TEST(ActionHeads, ChooseTheActionOfTheHighestValueAndKnowItsGradient) {
  const ChoiceRange range =
      ChoiceRange::within(std::vector<Interval>{{0, 1}, {4, 4}, {-1, 1}, {1, 9}});
  const ActionHeads heads(range);
  ASSERT_EQ(heads.outputs(), 1 + 2 * 3 + 9);
  Vector outputs(heads.outputs(), 0);
  outputs[0] = -5;
  outputs[1 + 4] = 6;      // of the first three numbers: the second, the only one, and the second
  outputs[1 + 6 + 2] = 9;  // the third of the last
  Vector action(4);
  heads.choose(outputs, action);
  EXPECT_EQ(action, (Vector{1, -1, 0, -0.5F}));
  const float q = heads.value(outputs, action);
  EXPECT_FLOAT_EQ(q, -5 + (6 - 1) + (9 - 1));

  Vector gradient(outputs.size());
  heads.gradient(action, 1, gradient);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    Vector nudged = outputs;
    nudged[i] += 1;
    EXPECT_NEAR(heads.value(nudged, action) - q, gradient[i], 1e-5) << i;
  }
}

}  // namespace
}  // namespace hindsight::hac

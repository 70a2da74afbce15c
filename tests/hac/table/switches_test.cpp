// State that opens a way: keys, levers and flags, and numbers that only look like them.
#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <utility>

#include <gmock/gmock.h>

#include <hindsight/hac/agent.h>
#include <hindsight/hac/table/table_chooser.h>

#include "hac/learning.h"
#include "support/scratch.h"

namespace hindsight::hac {
namespace {

using test::expect_learns;
using testing::ElementsAre;
using testing::Field;

// A room of 3 by 3 that a wall divides, with a door at its top. Episodes lead from left to right.
// The state is the place, two flags and a constant.
struct Vault {
  static constexpr int kFirst = 2;
  static constexpr int kSecond = 3;

  std::function<void(Random& random, Vector& state)> begin = [](Random&, Vector&) {};
  // Sets the flags after a step from `before`.
  std::function<void(const Vector& before, Vector& state, bool bumped)> flip;
  std::function<bool(const Vector& state)> open = [](const Vector& at) { return at[kFirst] != 0; };

  Task task() const;
};

class VaultEnvironment final : public Environment<Vector> {
 public:
  explicit VaultEnvironment(Vault vault) : vault_(std::move(vault)) {}

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    Random random(episode.seed);
    const auto draw = [&](double low, double high) -> float { return random.uniform(low, high); };
    state = {draw(-0.9, -0.4), draw(-0.4, 0.4), 0, 0, 7};
    vault_.begin(random, state);
    goal = goal_ = {draw(0.5, 1.3), draw(-1.3, 1.3)};
  }

  Ending step(const Vector& action, Vector& state) override {
    const Vector before = state;
    bool bumped = false;
    for (const int i : {0, 1}) {
      state[i] += 0.1F * std::clamp(action[i], -1.0F, 1.0F);
      const bool in_wall = std::abs(state[0]) < 0.2F && (state[1] < 0.5F || !vault_.open(state));
      if (std::abs(state[i]) < 1.5F && !in_wall) continue;
      state[i] = before[i];
      bumped = true;
    }
    vault_.flip(before, state, bumped);
    const float gap = std::hypot(state[0] - goal_[0], state[1] - goal_[1]);
    return gap <= 0.2F ? Ending::kSuccess : Ending::kNone;
  }

 private:
  Vault vault_;
  Vector goal_;
};

Task Vault::task() const {
  Task task{.state_size = 5,
            .action_bounds = {{-1, 1}, {-1, 1}},
            .goal = {{{0, 0.2F}, {1, 0.2F}}, Projection::Region::kBall}};
  task.step_limit = 250;
  task.make_environment = [vault = *this] { return std::make_unique<VaultEnvironment>(vault); };
  return task;
}

bool in_corner(const Vector& state, float y, float radius = 0.3F) {
  return std::hypot(state[0] + 1.2F, state[1] - y) < radius;
}

Vault with_key(float radius = 0.3F) {
  return {.flip = [radius](const Vector& /*before*/, Vector& state, bool /*bumped*/) {
    if (in_corner(state, -1.2F, radius)) state[Vault::kFirst] = 1;
  }};
}

Agent agent_for(const Vault& vault) {
  return Agent(vault.task(), {.seed = 1, .threads = 1}, Settings{.top = Top::kTable});
}

const Cells& cells_of(const Agent& agent) {
  return dynamic_cast<const TableChooser&>(agent.top()).atlas().cells();
}

TEST(Switches, AreTheNumbersThatSeldomChangeAndAreNoContext) {
  Vault vault = with_key();
  vault.begin = [](Random& random, Vector& state) { state[Vault::kSecond] = random.below(2); };
  Task task = measure(vault.task(), 1).task;
  EXPECT_THAT(task.switches, ElementsAre(Field(&Switch::index, 2), Field(&Switch::index, 3),
                                         Field(&Switch::rest, 7)));
  EXPECT_FALSE(task.has_context);

  vault.begin = [](Random& random, Vector& state) { state[Vault::kSecond] = random.uniform(); };
  task = measure(vault.task(), 1).task;
  EXPECT_THAT(task.switches, ElementsAre(Field(&Switch::index, 2), Field(&Switch::index, 4)));
  EXPECT_TRUE(task.has_context);
}

TEST(Switches, OnlyAFewCountAtOnceAndOneThatFlickersMakesRoom) {
  Switches switches(std::vector<Switch>{{0}, {1}, {2}, {3}, {4}});
  const Vector all(5, 1);
  const Vector but_first{0, 1, 1, 1, 1};
  switches.watch(all, all, 0);
  EXPECT_EQ(switches.mode(all), 0b1111);
  for (int flicker = 1; flicker < 8; ++flicker) EXPECT_EQ(switches.watch(all, but_first, 1), 0);
  EXPECT_EQ(switches.watch(all, but_first, 1), 0b1);
  EXPECT_EQ(switches.mode(all), 0b11110);
}

TEST(Switches, AKeyIsFetchedAlsoIfItIsSmallerThanACell) {
  for (const float radius : {0.3F, 0.12F}) {
    SCOPED_TRACE(radius);
    Agent agent = agent_for(with_key(radius));
    expect_learns(agent, 9000);
    EXPECT_THAT(cells_of(agent).modes(), ElementsAre(0, 1));
  }
}

TEST(Switches, TwoKeysInOtherUnitsOfWhichOneStartsSetAndOneIsSometimesHeld) {
  Agent agent = agent_for(
      {.begin =
           [](Random& random, Vector& state) {
             state[Vault::kFirst] = 1000;
             state[Vault::kSecond] = random.chance(0.3) ? 0.001F : -0.001F;
           },
       .flip =
           [](const Vector& /*before*/, Vector& state, bool /*bumped*/) {
             if (in_corner(state, -1.2F)) state[Vault::kFirst] = 0;
             if (in_corner(state, 1.2F)) state[Vault::kSecond] = 0.001F;
           },
       .open = [](const Vector& at) { return at[Vault::kFirst] == 0 && at[Vault::kSecond] > 0; }});
  expect_learns(agent, 15'000);
}

TEST(Switches, ALeverThatTogglesIsPulledOnce) {
  Agent agent = agent_for({.flip = [](const Vector& before, Vector& state, bool /*bumped*/) {
    if (in_corner(state, -1.2F) && !in_corner(before, -1.2F)) {
      state[Vault::kFirst] = 1 - state[Vault::kFirst];
    }
  }});
  expect_learns(agent, 6000);
}

TEST(Switches, ABumperIsDroppedAndTheKeyKept) {
  Vault vault = with_key();
  vault.flip = [key = vault.flip](const Vector& before, Vector& state, bool bumped) {
    key(before, state, bumped);
    state[Vault::kSecond] = bumped;
  };
  Task task = vault.task();
  task.switches = {{Vault::kFirst}, {Vault::kSecond}};
  Agent agent(task, {.seed = 1, .threads = 1}, Settings{.top = Top::kTable});
  expect_learns(agent, 12'000);
  const Switches& switches = cells_of(agent).lattice().switches();
  EXPECT_NE(switches.mode(Vector{0, 0, 1, 0, 7}), 0);
  EXPECT_EQ(switches.mode(Vector{0, 0, 0, 1, 7}), 0);
}

TEST(Switches, LastThroughCheckpointsAndPolicyFiles) {
  const test::Scratch scratch;
  Agent first = agent_for(with_key());
  first.train({.max_steps = 1500, .target_success = kNever});
  first.save_checkpoint(scratch / "checkpoint");
  Agent resumed = agent_for(with_key());
  resumed.load_checkpoint(scratch / "checkpoint");
  for (const auto& [agent, name] : {std::pair(&first, "first"), {&resumed, "resumed"}}) {
    agent->train({.max_steps = 5000, .target_success = kNever});
    agent->save_policy(scratch / name);
  }
  EXPECT_TRUE(test::read_bytes(scratch / "first") == test::read_bytes(scratch / "resumed"));
  const Evaluation loaded = Policy::load(scratch / "first").evaluate(first.task(), {});
  EXPECT_GE(loaded.success_rate(), 0.9);
  EXPECT_EQ(loaded.mean_steps(), first.evaluate().mean_steps());
}

}  // namespace
}  // namespace hindsight::hac

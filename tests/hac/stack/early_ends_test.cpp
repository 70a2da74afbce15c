#include <cmath>
#include <memory>
#include <utility>

#include <gtest/gtest.h>

#include <hindsight/hac/stack/early_ends.h>

namespace hindsight::hac {
namespace {

constexpr int kSteps = 100;

// The action says how far it walks along x in a step, and how far it tips over. Its state is x, y,
// a quaternion, vx and vy, and it succeeds after kSteps.
class Puppet final : public Environment<Vector> {
 public:
  void reset(const EpisodeKey& /*episode*/, Vector& state, Vector& goal) override {
    steps_ = 0;
    state = {0, 0, 1, 0, 0, 0, 0, 0};
    goal = {9, 9};
  }

  Ending step(const Vector& action, Vector& state) override {
    state = {++steps_ * action[0], 0, std::cos(action[1] / 2), std::sin(action[1] / 2), 0, 0, 0, 0};
    return steps_ == kSteps ? Ending::kSuccess : Ending::kNone;
  }

 private:
  int steps_ = 0;
};

class EndingEarly : public testing::Test {
 protected:
  EndingEarly() {
    Task task;
    task.make_environment = [] { return std::make_unique<Puppet>(); };
    const EarlyEnds rules{.walker = {.position = 0, .orientation = 2, .velocity = 6},
                          .patience = 10,
                          .place = {{{.index = 0, .tolerance = 1}}}};
    environment_ = rules.applied_to(task).make_environment();
  }

  std::pair<Ending, int> play(float stride, float lean, bool training = true) {
    Vector state, goal;
    environment_->reset({0, 0, training}, state, goal);
    for (int steps = 1;; ++steps) {
      const Ending ending = environment_->step({stride, lean}, state);
      if (ending != Ending::kNone) return {ending, steps};
    }
  }

  std::unique_ptr<Environment<Vector>> environment_;
};

TEST_F(EndingEarly, ABodyThatStaysInOnePlaceIsCutOffAfreshInEachEpisode) {
  EXPECT_EQ(play(0, 0), std::pair(Ending::kTimeLimit, 10));
  EXPECT_EQ(play(0.05F, 0), std::pair(Ending::kTimeLimit, 10));
}

TEST_F(EndingEarly, ABodyThatMovesOnAndLeansALittleIsLeftAlone) {
  EXPECT_EQ(play(0.2F, 0.3F), std::pair(Ending::kSuccess, kSteps));
}

TEST_F(EndingEarly, AWalkerOnItsBackHasFallen) {
  EXPECT_EQ(play(0.2F, 3), std::pair(Ending::kTerminated, 1));
}

TEST_F(EndingEarly, EvaluationNeverEndsEarly) {
  EXPECT_EQ(play(0, 0, /*training=*/false), std::pair(Ending::kSuccess, kSteps));
  EXPECT_EQ(play(0.2F, 3, /*training=*/false), std::pair(Ending::kSuccess, kSteps));
}

}  // namespace
}  // namespace hindsight::hac

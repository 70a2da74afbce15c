// Trains on an environment of its own, a boat that crosses a river, and saves the policy.

#include <cmath>
#include <iostream>
#include <memory>

#include <hindsight/hac/agent.h>

namespace {

using namespace hindsight;

// The state is (x, y, vx, vy), the action a thrust, and the goal a place on the far bank.
class Boat final : public Environment<Vector> {
 public:
  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    Random random(episode.seed);  // all of an episode's randomness comes from here
    state = state_ = {static_cast<float>(random.uniform(-3, 3)), -2, 0, 0};
    goal = goal_ = {static_cast<float>(random.uniform(-3, 3)), 2};
  }

  Ending step(const Vector& action, Vector& state) override {
    for (int axis = 0; axis < 2; ++axis) {
      state_[2 + axis] = 0.9F * state_[2 + axis] + 0.1F * action[axis];
      state_[axis] += 0.1F * state_[2 + axis];
    }
    if (std::abs(state_[1]) < 1) state_[0] += 0.05F;  // the current
    state = state_;
    const bool there = std::hypot(state_[0] - goal_[0], state_[1] - goal_[1]) <= 0.3F;
    return there ? Ending::kSuccess : Ending::kNone;
  }

 private:
  Vector state_;
  Vector goal_;
};

}  // namespace

int main() {
  hac::Task task;
  task.make_environment = [] { return std::make_unique<Boat>(); };
  task.step_limit = 200;
  task.state_size = 4;
  task.action_bounds = {{-1, 1}, {-1, 1}};
  task.goal = {{{.index = 0, .tolerance = 0.3F}, {.index = 1, .tolerance = 0.3F}},
               hac::Projection::Region::kBall};

  hac::Agent agent(task, {.levels = 2, .seed = 1});  // it measures bounds and speeds itself
  const Summary summary = agent.train({.max_steps = 200'000});
  agent.save_policy("boat.safetensors");
  std::cout << "success " << summary.success_rate.value_or(0) << " after " << summary.steps
            << " steps\n";
  return summary.solved ? 0 : 1;
}

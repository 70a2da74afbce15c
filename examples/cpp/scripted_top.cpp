// A stack that the library does not ship: a script that knows the way through the U maze, above a
// network that learns to follow it.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <memory>

#include <hindsight/hac/agent.h>
#include <hindsight/hac/tasks/point_maze.h>

namespace {

using namespace hindsight;

// The U's two arms lie along y = ±1, and meet at x = 1.
class RoundTheBend final : public hac::Actor {
 public:
  void act(const hac::Space& /*space*/, std::span<const Decision<Vector>> decisions) override {
    for (const Decision<Vector>& decision : decisions) {
      const float x = (*decision.state)[0];
      const float y = (*decision.state)[1];
      const Vector& goal = *decision.goal;
      Vector next = goal;
      if (std::abs(y - goal[1]) > 0.6F) next = x < 0.7F ? Vector{1.2F, y} : Vector{1, goal[1]};
      // Level 0 learns about subgoals within its reach.
      const float share = std::min(1.0F, 0.6F / std::hypot(next[0] - x, next[1] - y));
      *decision.choice = {x + share * (next[0] - x), y + share * (next[1] - y)};
    }
  }

  std::unique_ptr<Actor> clone() const override { return std::make_unique<RoundTheBend>(); }
};

hac::Plan script_above_network(const hac::Task& task, const Options& options) {
  hac::Plan plan = hac::make_plan(task, options, {.top = hac::Top::kNetwork});
  plan.choosers.back() = hac::scripted(std::make_shared<RoundTheBend>());
  return plan;
}

}  // namespace

int main() {
  hac::Agent agent(script_above_network, hac::point_maze("u"), {.levels = 2, .seed = 1});
  const Summary summary = agent.train({.max_steps = 6000, .target_success = 0.9});
  std::cout << "success " << summary.success_rate.value_or(0) << " after " << summary.steps
            << " steps\n";
  return summary.solved ? 0 : 1;
}

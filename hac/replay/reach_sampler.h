#pragma once

#include <span>

#include <hindsight/hac/plan/plan.h>
#include <hindsight/hac/replay/sampler.h>

namespace hindsight::hac {

// Transitions for a level 0 that moves an effector, at −1 for each step away from the subgoal. All
// its subgoals are a few steps off: the value of a far one says too little about any action, and
// what is learned of a direction nearby holds further out.
class ReachSampler final : public Sampler {
 public:
  // `plan` must outlive the sampler.
  explicit ReachSampler(const Plan& plan) : plan_(&plan), goal_(plan.space.levels[0].goal.size()) {}

  void fill(std::span<const Replay> lanes, Random& random, ActorCritic::Batch& batch) override;

 private:
  void draw_goal(const Replay& replay, std::int64_t step, Random& random);

  const Plan* plan_;
  Vector goal_;
};

}  // namespace hindsight::hac

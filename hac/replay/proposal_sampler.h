#pragma once

#include <span>

#include <hindsight/hac/plan/plan.h>
#include <hindsight/hac/replay/judged_samples.h>
#include <hindsight/hac/replay/sampler.h>

namespace hindsight::hac {

// Transitions for a top level that steers an effector. A push is a subgoal that is not reached,
// since the object is in the way. So this level learns what its proposals did as they were made,
// and no miss is penalised.
class ProposalSampler final : public Sampler {
 public:
  // `plan` must outlive the sampler.
  explicit ProposalSampler(const Plan& plan);

  bool ready(std::span<const Replay> lanes) const override;
  void fill(std::span<const Replay> lanes, Random& random, ActorCritic::Batch& batch) override;

 private:
  // Sets goal_. False if the draw teaches little, and should be made again.
  bool draw_goal(const Replay& replay, Stretch attempt, Random& random);

  const Plan* plan_;
  Vector goal_;
  JudgedSamples judged_;
};

}  // namespace hindsight::hac

#pragma once

#include <span>

#include <hindsight/hac/plan/plan.h>
#include <hindsight/hac/replay/judged_samples.h>
#include <hindsight/hac/replay/sampler.h>

namespace hindsight::hac {

// HAC's transitions. Goals are relabelled here, so that each draw may have another.
class HindsightSampler final : public Sampler {
 public:
  // `plan` must outlive the sampler.
  HindsightSampler(const Plan& plan, int level);

  bool ready(std::span<const Replay> lanes) const override;
  void fill(std::span<const Replay> lanes, Random& random, ActorCritic::Batch& batch) override;

 private:
  bool draws_penalty(const Replay& replay);
  // Each writes the action as the actor would put it out.
  Stretch draw_penalty(const Replay& replay, std::span<float> action);
  Stretch draw_attempt(const Replay& replay, std::span<float> action);
  Stretch draw_window(const Replay& replay, std::span<float> action);
  std::span<const float> draw_goal(const Replay& replay, Stretch stretch);

  const Plan* plan_;
  int level_;
  int longest_window_;
  Random* random_ = nullptr;  // during fill()
  Vector goal_;
  Vector subgoal_;
  JudgedSamples judged_;
};

}  // namespace hindsight::hac

#pragma once

#include <span>

#include <hindsight/hac/plan/plan.h>
#include <hindsight/hac/replay/sampler.h>

namespace hindsight::hac {

// Transitions for a level 0 whose subgoals are near, with nothing in the way. A step then earns
// the distance that it gains, so every step teaches something about every subgoal, and not only
// about those that were reached later.
class ProgressSampler final : public Sampler {
 public:
  // `plan` must outlive the sampler.
  explicit ProgressSampler(const Plan& plan);

  float highest_value() const override { return kNever; }
  void fill(std::span<const Replay> lanes, Random& random, ActorCritic::Batch& batch) override;

 private:
  // False if it is the subgoal on record.
  bool draw_goal(const Replay& replay, std::int64_t step, Random& random);
  float reward(const Replay& replay, Stretch stretch) const;
  // In steps at top speed.
  float steps_to_goal(std::span<const float> state) const;

  const Plan* plan_;
  Vector goal_;
};

}  // namespace hindsight::hac

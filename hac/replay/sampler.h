#pragma once

#include <span>

#include <hindsight/hac/choosers/actor_critic.h>
#include <hindsight/hac/plan/plan.h>
#include <hindsight/hac/replay/replay.h>

namespace hindsight::hac {

// Draws one level's transitions from replay. Goals are relabelled here, so that each draw may
// have another.
class Sampler {
 public:
  // `plan` must outlive the sampler.
  Sampler(const Plan& plan, int level);

  // Whether every lane has something for this level.
  bool ready(std::span<const Replay> lanes) const;

  void fill(std::span<const Replay> lanes, ActorCritic::Batch& batch);

  void serialize(const Archive& archive) { archive.value("random", random_); }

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
  Random random_;
  Vector goal_;
  Vector subgoal_;
};

}  // namespace hindsight::hac

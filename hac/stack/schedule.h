#pragma once

#include <cstdint>
#include <vector>

#include <hindsight/hac/plan/plan.h>

namespace hindsight::hac {

// When each level is updated. It follows the steps and episodes so far, and never the clock.
class Schedule {
 public:
  // `plan` must outlive the schedule.
  explicit Schedule(const Plan& plan) : plan_(&plan), due_(plan.space.hierarchy.levels) {}

  void on_step(std::int64_t steps_before);
  void on_episode() { add(plan_->settings.updates_per_episode); }

  bool round_is_due() const { return due_.back() >= plan_->round.updates; }
  // The whole updates that `level` is owed.
  int take(int level);

  void serialize(const Archive& archive);

 private:
  void add(double top_updates);

  const Plan* plan_;
  std::vector<double> due_;  // of each level
};

}  // namespace hindsight::hac

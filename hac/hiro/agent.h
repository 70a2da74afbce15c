#pragma once

#include <memory>
#include <optional>

#include <hindsight/common/training/agent.h>
#include <hindsight/hac/hiro/settings.h>
#include <hindsight/hac/policy.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac::hiro {

// HIRO (Nachum et al. 2018), the baseline for HAC. It has two levels, and `horizon` steps between
// the upper level's decisions. It tests no subgoals, and HAC's hindsight switches have no effect.
class Agent final : public hindsight::Agent {
 public:
  // Without `settings`, those of the options' preset.
  explicit Agent(Task task, const Options& options = {.levels = 2},
                 const std::optional<Settings>& settings = {});
  ~Agent() override;

  const Settings& settings() const;
  const Space& space() const;
  // Of replay, once it is full, and networks.
  double bytes() const { return bytes_; }

  // A copy of the actors as they are now. It acts and is saved like one of HAC's.
  Policy policy() const;

 private:
  struct Parts;

  Engine& engine() override;

  std::unique_ptr<Parts> parts_;
  double bytes_ = 0;
};

}  // namespace hindsight::hac::hiro

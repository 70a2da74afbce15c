#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include <hindsight/common/hierarchy/trail.h>
#include <hindsight/common/training/progress.h>
#include <hindsight/hac/choosers/level_networks.h>
#include <hindsight/hac/plan/plan.h>
#include <hindsight/hac/policy.h>
#include <hindsight/hac/replay/replay.h>
#include <hindsight/hac/replay/sampler.h>

namespace hindsight::hac {

// HAC as the core sees it: a DDPG learner for each level, over one replay for each lane.
class Learner {
 public:
  using Space = hac::Space;

  Learner(Workers& workers, Plan plan);
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  const Plan& plan() const { return plan_; }
  const Space& space() const { return plan_.space; }
  const Hierarchy& hierarchy() const { return plan_.space.hierarchy; }
  Valuation valuation(int level) const { return plan_.space.levels[level].valuation; }

  void act(int level, std::span<const Decision<Vector>> decisions);
  bool is_action(const Vector& action) const { return space().is_action(action); }
  void record(int lane, const Record<Vector>& record);
  void end_episode(int lane, const Trail<Vector>& trail, Ending ending);
  void learn();

  void take_progress(int level, LevelProgress& progress);
  float value(const Vector& state, const Vector& goal);
  Policy policy() const;
  void save_policy(const std::filesystem::path& path) const { policy().save(path); }
  void serialize(const Archive& archive);

 private:
  // Over the updates since the last report.
  struct Totals {
    double updates = 0;
    double critic_loss = 0;
    double actor_loss = 0;
    double lowest_q = kNever;
    double highest_q = -kNever;
  };

  // Levels learn side by side, each on its own cache lines.
  struct alignas(nn::kCacheLine) Level {
    LevelNetworks networks;
    Sampler sampler;
    double updates_due = 0;
    Totals totals;
  };

  void schedule(double top_updates);
  void update(int index);

  Workers* workers_;
  Plan plan_;
  std::vector<Replay> replays_;
  std::vector<Level> levels_;
};

}  // namespace hindsight::hac

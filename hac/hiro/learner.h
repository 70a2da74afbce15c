#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include <hindsight/common/hierarchy/trail.h>
#include <hindsight/common/training/progress.h>
#include <hindsight/hac/choosers/level_networks.h>
#include <hindsight/hac/hiro/correction.h>
#include <hindsight/hac/hiro/settings.h>
#include <hindsight/hac/policy.h>

namespace hindsight::hac::hiro {

// HIRO as the core sees it: two TD3 levels over HAC's replay.
class Learner {
 public:
  using Space = hac::Space;

  // `options` are resolved.
  Learner(Workers& workers, Space space, const Options& options, const Settings& settings);
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  const Settings& settings() const { return settings_; }
  const Space& space() const { return space_; }
  const Hierarchy& hierarchy() const { return space_.hierarchy; }
  Valuation valuation(int level) const { return space_.levels[level].valuation; }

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
  struct Level {
    LevelNetworks networks;
    Random random;
    double updates_due = 0;
    std::int64_t updates = 0;
    LevelProgress latest;  // from the last update that included the actor
  };

  Level make_level(int level, std::uint64_t seed) const;
  void fill_batch(int level);
  void update(int index);

  Workers* workers_;
  Space space_;
  Settings settings_;
  std::vector<Replay> replays_;
  std::vector<Level> levels_;
  Correction correction_;
};

}  // namespace hindsight::hac::hiro

#pragma once

#include <memory>
#include <span>
#include <vector>

#include <hindsight/common/hierarchy/trail.h>
#include <hindsight/common/options/options.h>
#include <hindsight/hierq/dense/experience.h>
#include <hindsight/hierq/dense/explorer.h>
#include <hindsight/hierq/dense/values.h>
#include <hindsight/hierq/policy.h>

namespace hindsight::hierq {

// Hierarchical Q-learning, as the core's Session drives it. It is told the numbers of states and
// actions and the step limit, and learns all else from records.
class Learner {
 public:
  using Space = StateSpace;

  // `options` and `settings` are resolved.
  Learner(Workers& workers, int states, int actions, int step_limit, const Options& options,
          const Settings& settings);
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  const Space& space() const { return space_; }
  const Hierarchy& hierarchy() const { return hierarchy_; }
  Valuation valuation(int level) const { return valuation_of(settings_, level); }

  void act(int level, std::span<const Decision<int>> decisions);

  bool is_action(int action) const { return action >= 0 && action < experience_.moves.actions(); }

  void record(int lane, const Record<int>& record);
  void record_window(int level, std::span<const int> window, const Record<int>& step);
  void end_episode(int lane, const Trail<int>& trail, Ending ending);
  bool prepare() { return values_->prepare(); }
  std::string why_stopped() const { return values_->why_stopped(); }
  void learn() {}

  // The best Q of a level.
  float value(int level, int state, int goal);
  float value(const Vector& state, const Vector& goal);
  void take_progress(int level, LevelProgress& progress) {
    values_->take_progress(level, progress);
  }

  Policy policy() const;
  void serialize(const Archive& archive);

 private:
  int choose_in_training(int level, const Decision<int>& decision);
  int explore(int level, int state, int goal, Random& random);
  void add_subgoal(int level, int state, int subgoal, int lands, bool one_step);

  Space space_;
  Hierarchy hierarchy_;
  Rules rules_;
  Settings settings_;
  Experience experience_;
  Explorer explorer_;
  std::unique_ptr<Values> values_;
  Random random_;
  std::vector<std::uint8_t> curious_;  // whether each lane's episode is one that explores
};

}  // namespace hindsight::hierq

#pragma once

#include <memory>

#include <hindsight/common/options/options.h>
#include <hindsight/common/training/stack.h>
#include <hindsight/hierq/dense/values.h>
#include <hindsight/hierq/policy.h>

namespace hindsight::hierq {

// What the levels share. A level's values rest on those of the level below, so they are one object.
struct Tables {
  StateSpace space;
  Rules rules;
  Settings settings;
  Experience experience;
  Random random;
  std::unique_ptr<Values> values;
};

// Hierarchical Q-learning: a stack of tables. It is told the numbers of states and actions and the
// step limit, and learns all else from records.
class Learner : public StackOf<ChooserOf<int>> {
 public:
  using Space = StateSpace;

  // `options` and `settings` are resolved.
  Learner(Workers& workers, int states, int actions, int step_limit, const Options& options,
          const Settings& settings);

  const Space& space() const { return tables_.space; }
  const Hierarchy& hierarchy() const { return hierarchy_; }
  Valuation valuation(int level) const { return valuation_of(tables_.settings, level); }
  bool is_action(int action) const { return action >= 0 && action < actions(); }

  bool prepare() { return tables_.values->prepare(); }

  // The best Q of a level.
  float value(int level, int state, int goal);
  float value(const Vector& state, const Vector& goal);
  Policy policy() const;
  void serialize(const Archive& archive);

 private:
  int actions() const { return tables_.experience.moves.actions(); }

  Hierarchy hierarchy_;
  Tables tables_;
};

}  // namespace hindsight::hierq

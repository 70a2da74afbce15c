#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <hindsight/common/hierarchy/transition.h>
#include <hindsight/common/support/archive.h>

// All that the learner knows of the world. None of it depends on a goal.
namespace hindsight::hierq {

// Where each action has led from each state, and how often.
class Moves {
 public:
  struct Landing {
    std::uint16_t state;
    std::uint16_t terminated;
    std::uint32_t count;
  };

  Moves(int states, int actions);

  void add(const Record<int>& step);

  int states() const { return static_cast<int>(endings_.size()); }
  int actions() const { return actions_; }
  std::span<const Landing> landings(int state, int action) const {
    return landings_[state * actions_ + action];
  }
  std::uint32_t tries(int state, int action) const { return tries_[state * actions_ + action]; }

  // Episodes keep ending here, and none has gone on: a hole, or a goal that never changes.
  bool is_final(int state) const;
  bool has_untried(int state) const;

  // Whether some action has had more than one result.
  bool stochastic() const { return stochastic_; }

  std::int64_t untried() const;
  // The bytes taken by the results of moves, beyond the first of each.
  double spread_bytes() const;

  // Whether most of all moves have been tried, and a state has been seen that has others.
  bool nearly_explored() const;

  void serialize(const Archive& archive);

 private:
  int actions_;
  std::vector<std::vector<Landing>> landings_;
  std::vector<std::uint32_t> tries_;
  std::vector<std::uint32_t> endings_;
  bool stochastic_ = false;
};

// The subgoals that one level has seen achieved from each state. After hindsight, the action is the
// next state, so this list and a value for each (state, goal) stand for Q(state, goal, subgoal).
class Subgoals {
 public:
  struct Entry {
    std::uint16_t subgoal;
    std::uint16_t lands;  // the subgoal itself, unless hindsight actions are off
    std::uint32_t lot;    // a full list drops its highest; 0 for a subgoal one step away
    float penalties = 0;  // their share of this subgoal's recent transitions
    float price = 0;      // the worth of `lands` to the level below, at the last replay

    // Single steps are exempt, so that penalties never cut a known path.
    bool penalized() const { return penalties > 0.5F && lot != 0; }
  };

  // Each state keeps a uniform sample of `kept` subgoals, besides those one step away.
  Subgoals(int states, int kept);

  std::span<Entry> from(int state) { return entries_[state]; }
  std::span<const Entry> from(int state) const { return entries_[state]; }

  // A hindsight action transition. Null if the subgoal is not kept.
  const Entry* add(int state, int subgoal, int lands, bool one_step, float learning_rate);

  // A subgoal testing transition. A subgoal that was never achieved has the lowest value already.
  void penalize(int state, int subgoal, float learning_rate);

  void serialize(const Archive& archive);

 private:
  int kept_;
  std::vector<std::vector<Entry>> entries_;
  std::vector<std::uint32_t> lowest_dropped_;
};

struct Experience {
  Moves moves;
  std::vector<Subgoals> upper_levels;

  Subgoals& subgoals(int level) { return upper_levels[level - 1]; }
  const Subgoals& subgoals(int level) const { return upper_levels[level - 1]; }
};

}  // namespace hindsight::hierq

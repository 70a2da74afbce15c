#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <hindsight/hierq/dense/experience.h>

// Replay to convergence. Goals do not affect one another, so a few at a time are taken to the end
// while their values stay in cache.
namespace hindsight::hierq {

inline constexpr int kGoalsAtOnce = 64;

// One level's experience as Bellman backups: worth(state) = max over its options of
// Σ weight × worth(next).
struct Backups {
  struct Term {
    float weight;
    std::uint16_t next;
    std::uint16_t choice;  // the action or subgoal on an option's last term, and kNone before
  };

  static Backups of_moves(const Moves& moves, const Valuation& valuation);
  // Far subgoals come first, and so win ties.
  static Backups of_subgoals(const Subgoals& subgoals, int states, const Valuation& valuation);

  std::span<const Term> of(int state) const {
    return std::span(terms).subspan(starts[state], starts[state + 1] - starts[state]);
  }

  std::vector<std::size_t> starts = {0};  // of each state's terms, and one past the last
  std::vector<Term> terms;
  float tolerance = 0;  // the share by which two worths must differ to count as different
};

// The states from which one remembered step leads to each state.
class Predecessors {
 public:
  explicit Predecessors(const Moves& moves);

  std::span<const int> of(int state) const { return lists_[state]; }

  // Every state that has been arrived at, such that each kGoalsAtOnce in a row lie close together.
  std::vector<int> clustered_goals() const;

 private:
  std::vector<std::vector<int>> lists_;
};

// One thread's values for one batch of goals.
class Sweeper {
 public:
  struct alignas(64) Row : std::array<float, kGoalsAtOnce> {};
  using ChoiceRow = std::array<std::uint16_t, kGoalsAtOnce>;

  explicit Sweeper(int states);

  // Finds the worth of `goals` from the states within `depth` steps of them, and the best choices.
  void solve(const Backups& backups, const Predecessors& predecessors, std::span<const int> goals,
             int depth);

  // Those within the depth, nearest first. All others are worth 0.
  std::span<const int> states() const { return order_; }
  const Row& worths(int state) const { return worths_[state]; }
  const ChoiceRow& choices(int state) const { return choices_[state]; }

 private:
  void arrange(const Predecessors& predecessors, std::span<const int> goals, int depth);
  bool update(const Backups& backups, int state);

  std::vector<int> order_;
  std::vector<Row> worths_;
  std::vector<ChoiceRow> choices_;
  // Times on one clock; 0 for a state outside the order.
  std::vector<std::uint64_t> updated_;
  std::vector<std::uint64_t> changed_;
  std::uint64_t clock_ = 0;
};

}  // namespace hindsight::hierq

#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <string>

#include <hindsight/common/hierarchy/transition.h>
#include <hindsight/common/support/archive.h>
#include <hindsight/common/support/parallel.h>
#include <hindsight/common/training/progress.h>
#include <hindsight/hierq/dense/choices.h>
#include <hindsight/hierq/dense/experience.h>
#include <hindsight/hierq/settings.h>

namespace hindsight::hierq {

// Tables hold a value as its *worth*: the discount that is left on arriving at the goal. A goal is
// worth 1 from itself, γ^d from d steps away, and 0 where it has the lowest value, −1/(1−γ). Since
// each step pays −1, the target reward + discount × Q is then the product discount × worth; the
// pessimistic start is a table of zeros; and a float keeps far goals apart.
inline float q_value(const Valuation& valuation, float worth) {
  return std::min(0.0F, valuation.lowest * (1 - worth / valuation.gamma));
}

// Less counts as 0, so that no product of two worths is denormal, which is slow.
inline constexpr float kLeastWorth = 1e-18F;

inline Valuation valuation_of(const Settings& settings, int level) {
  return {static_cast<float>(*settings.gamma), static_cast<float>(-1 / (1 - *settings.gamma)),
          settings.price_by_steps && level > 0};
}

// One try tells all about a move, until some move has had two results.
inline float learning_rate(const Settings& settings, const Moves& moves) {
  return static_cast<float>(settings.learning_rate.value_or(moves.stochastic() ? 0.1 : 1));
}

// The share of the next state's worth that one attempt passes back.
inline float discount(const Valuation& valuation, bool terminated = false) {
  return outcome(valuation, /*reached=*/false, terminated).discount;
}

// The values of all levels, for all goals at once. The learner adds each transition to its
// Experience before it tells the values.
class Values {
 public:
  virtual ~Values() = default;

  virtual void on_step(const Record<int>& /*step*/) {}
  virtual void on_hindsight_action(int /*level*/, int /*state*/, const Subgoals::Entry& /*entry*/) {
  }
  // A finished attempt of an upper level.
  virtual void on_attempt(const Record<int>& /*attempt*/) {}
  // Before each tick. False until a long piece of work is done.
  virtual bool prepare() { return true; }
  // Empty unless the values have outgrown max_memory.
  virtual std::string why_stopped() const { return ""; }

  // The best action or subgoal, or kNone. Ties are broken by `ties` if it is given.
  virtual int choose(int level, int state, int goal, Random* ties) const = 0;
  virtual float worth(int level, int state, int goal) = 0;
  // What choose() gives without random ties.
  virtual std::shared_ptr<Choices> choices(int level) const = 0;

  virtual void take_progress(int level, LevelProgress& progress) = 0;
  virtual void serialize(const Archive& archive) = 0;
};

// `experience` and `workers` must outlive the values. `settings` are resolved.

// Learns from each transition as it comes, as in the paper.
std::unique_ptr<Values> online_values(const Experience& experience, const Settings& settings,
                                      const Rules& rules);

// From time to time, replays all experience until the values settle.
std::unique_ptr<Values> replayed_values(Experience& experience, const Settings& settings,
                                        const Hierarchy& hierarchy, Workers& workers);

}  // namespace hindsight::hierq

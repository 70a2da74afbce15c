#pragma once

#include <cmath>

#include <hindsight/common/hierarchy/hierarchy.h>
#include <hindsight/common/task/environment.h>

// What an attempt is worth, by the rules of Levy et al. 2019, "Learning Multi-Level Hierarchies
// with Hindsight". Both learners call these functions.
namespace hindsight {

// What became of a proposed subgoal.
enum class Result {
  kPrimitive,    // level 0 proposes none
  kReached,      // within tolerance
  kMissed,       // the level below spent its attempts
  kInterrupted,  // cut short by a higher goal or by the episode's end
};

// One finished attempt. It carries no reward, since that depends on the goal chosen later. The
// references last until the call that hands out the record returns.
template <class Point>
struct Record {
  int level;
  const Point& state;
  const Point& proposed;  // the subgoal, or the primitive action
  const Point& next_state;
  const Point& goal;
  int steps;  // primitive steps that the attempt took
  Result result;
  bool tested;  // every level below acted without noise
  bool closes_segment;
  Ending ending;

  bool terminated() const { return ending == Ending::kTerminated; }
};

// Which transitions are made. Each departure from the defaults is an ablation.
struct Rules {
  double test_rate = 0.3;
  bool penalize_noisy_misses = false;
  bool hindsight_actions = true;
  bool hindsight_goals = true;
};

// A level's scale of values.
struct Valuation {
  float gamma;
  float lowest;           // −H where values count attempts
  bool per_step = false;  // values count primitive steps instead
  bool stays = false;     // the sum goes on at the goal, so leaving it costs again

  // With the lowest value that −1 for ever adds up to. Then 1 − value ÷ lowest is a discounted
  // chance of success.
  static Valuation of_chance(float gamma) { return {gamma, -1 / (1 - gamma)}; }
};

// The target of a value is reward + discount × the next state's value.
struct Outcome {
  float reward;
  float discount;

  bool operator==(const Outcome&) const = default;
};

// A time limit keeps bootstrapping, and so does success at another goal. Termination takes the
// lowest value: at −1 a step, merely ending the sum would teach the agent to quit.
inline Outcome outcome(const Valuation& valuation, bool reached, bool terminated, int steps = 1) {
  const float cost = valuation.per_step ? static_cast<float>(steps) : 1.0F;
  if (reached && !valuation.stays) return {1 - cost, 0};
  if (terminated) return {valuation.lowest, 0};
  return {reached ? 1 - cost : -cost,
          cost == 1 ? valuation.gamma : std::pow(valuation.gamma, cost)};
}

// Subgoal testing: whether the proposed subgoal earns the penalty.
template <class Point>
bool penalized(const Record<Point>& record, const Rules& rules) {
  return record.result == Result::kMissed && (record.tested || rules.penalize_noisy_misses);
}

inline Outcome penalty(const Valuation& valuation) { return {valuation.lowest, 0}; }

// Hindsight action: a subgoal that was not reached is replaced by the state achieved.
template <GoalSpace Space, class Point>
void hindsight_action(const Space& space, const Record<Point>& record, const Rules& rules,
                      Point& action) {
  if (record.level == 0 || record.result == Result::kReached || !rules.hindsight_actions) {
    action = record.proposed;
  } else {
    space.achieved(record.level - 1, record.next_state, action);
  }
}

}  // namespace hindsight

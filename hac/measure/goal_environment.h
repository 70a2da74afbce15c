#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <hindsight/common/hierarchy/hierarchy.h>
#include <hindsight/hac/goals/projection.h>

namespace hindsight::hac {

// In the world's own units, at full precision.
using Numbers = std::vector<double>;

// What an environment reports after a reset or a step.
struct Observation {
  Numbers state;
  Numbers achieved;  // the goal that the state achieves; empty if the environment does not say
  Numbers goal;
  std::optional<bool> success;  // the environment's own flag, where it has one
  bool terminated = false;
  bool truncated = false;

  // An index past the state's end is one into the achieved goal.
  double operator[](std::size_t index) const {
    return index < state.size() ? state[index] : achieved[index - state.size()];
  }
};

inline double value_of(const Coordinate& coordinate, const Observation& observation) {
  if (coordinate.sine_index == Coordinate::kNoSine) return observation[coordinate.index];
  return std::atan2(observation[coordinate.sine_index], observation[coordinate.index]);
}

// Environments often report float copies of doubles.
inline bool same_number(double a, double b) {
  return static_cast<float>(a) == static_cast<float>(b) && std::abs(a - b) < 1e-3;
}

// A function of two goals that may tell success, as a reward does.
struct GoalOracle {
  std::string name;
  // NaN for goals that it does not take.
  std::function<double(const Numbers& achieved, const Numbers& goal)> value;
  // Optionally, the same for many goals that lie one after another. Training calls one of the two
  // from any thread, if no Projection describes the region.
  std::function<Numbers(const Numbers& achieved, const Numbers& goals)> values;
};

// The values of an oracle that mean success.
struct Criterion {
  std::string oracle;
  double threshold = 0;
  bool above = true;

  bool met(double value) const { return above ? value >= threshold : value <= threshold; }
};

// An environment in Gymnasium's terms, of which nothing is taken on trust. survey() makes it a
// task.
class GoalEnvironment {
 public:
  virtual ~GoalEnvironment() = default;

  virtual void reset(std::uint64_t seed, Observation& observation) = 0;
  virtual void step(const Vector& action, Observation& observation) = 0;

  // The most trusted first.
  virtual std::vector<GoalOracle> oracles() { return {}; }
  // Takes one step with the goal moved, and puts it back. False, with no step, if it cannot.
  virtual bool step_with_goal(const Numbers& /*goal*/, const Vector& /*action*/,
                              Observation& /*observation*/) {
    return false;
  }
  // For messages.
  virtual std::string flag_name() const { return "the success flag"; }
};

}  // namespace hindsight::hac

#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <hindsight/hac/measure/trials.h>

namespace hindsight::hac {

// The region around a goal that counts as success.
struct GoalRegion {
  Numbers tolerances;
  Projection::Region shape = Projection::Region::kBall;

  static GoalRegion of(const Projection& goal);
  void apply_to(Projection& goal) const;

  // Gaps just inside and just outside the region, and whether each is inside.
  std::vector<std::pair<Numbers, bool>> rim() const;
};

// Whether an achieved goal at this gap from the desired one is a success.
using GapTest = std::function<bool(const Numbers& gap)>;

// Empty unless the oracle has one value at `goal`, and one other away from it.
GapTest gap_test(const GoalOracle& oracle, const Numbers& goal);

// The ball or box that `reached` marks out, if it does.
std::optional<GoalRegion> search_region(const GapTest& reached, int size);

// The ball or box that parts the successes seen from the failures, once they leave little doubt.
std::optional<GoalRegion> fit_region(const Trials& trials, const Projection& goal);

}  // namespace hindsight::hac

#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <hindsight/hac/measure/trials.h>

namespace hindsight::hac {

// One of the two goals that a goal test compares is held at `centre`, and the other is moved about.
struct Probe {
  Numbers centre;
  std::function<bool(const Numbers& other)> reached;
};

// The goals that trials have shown, achieved and desired. They tell which points are goals at all.
struct SeenGoals {
  // Numbers that together always have length 1: a cosine and sine, a direction or a quaternion.
  struct UnitVector {
    int first;
    int size;
  };

  SeenGoals(const Trials& trials, const Projection& goal);

  int size() const { return static_cast<int>(extents.size()); }
  bool all_whole() const;
  // The goal nearest to `from` + `share` × `way`.
  Numbers along(const Numbers& from, const Numbers& way, double share) const;
  // Along some of the axes, and about `scales` long on each.
  static Numbers draw_way(const Numbers& scales, Random& random);

  std::vector<Numbers> points;
  Numbers extents;          // of each number's values
  std::vector<bool> whole;  // it varies, and only among whole numbers
  std::vector<UnitVector> unit_vectors;
};

// The goal that an observation achieves.
Numbers achieved_in(const Observation& observation, const Projection& goal);

// Goals in `ways` directions from `centre`, which are the share `margin` inside and outside the rim
// of `region`.
std::vector<Numbers> rim(const Projection& region, const Numbers& centre, const SeenGoals& seen,
                         int ways, double margin, Random& random);

struct Bracket {
  double low;
  double high;

  // People choose round numbers, so this recovers 0.45 from a narrow bracket.
  double shortest_decimal() const;
};

// Narrows a bracket of positive numbers, to a relative `precision`, around where `inside` stops
// being true. Two tries settle it if that is at `likely`.
Bracket bisect(const std::function<bool(double)>& inside, Bracket bracket, double precision,
               double likely = 0);

}  // namespace hindsight::hac

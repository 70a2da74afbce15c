#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

#include <hindsight/hac/measure/goal_test/region_search.h>
#include <hindsight/hac/measure/step_checker.h>

namespace hindsight::hac {
namespace {

using Region = Projection::Region;

// Tolerances are looked for within this factor of 1, and of the goals' extent.
constexpr double kWidestFactor = 1e6;
constexpr double kPrecision = 1e-4;
constexpr double kPi = std::numbers::pi;
// Two axes share a norm if this share of the tolerance along both at once is too much.
constexpr double kCorner = 0.97;

// A way to move a goal: along one of its numbers, or by turning a unit vector.
struct Axis {
  int first;
  int size = 1;
  double extent = 1;  // of the goals seen
  double turn = 0;    // after which it wraps, if it does
  double tolerance = 0;

  // A unit vector's tip moves by a chord of `length`.
  Numbers moved(Numbers point, double length) const {
    if (size == 1) {
      point[first] += length;
      return point;
    }
    const auto tip = std::span(point).subspan(first, size);
    Numbers side(size);
    for (int i = 0; i < size; ++i) side[i] = std::cos(1.0 + i * i);  // of no special direction
    const double overlap = std::inner_product(tip.begin(), tip.end(), side.begin(), 0.0);
    for (int i = 0; i < size; ++i) side[i] -= overlap * tip[i];
    const double width = std::sqrt(std::inner_product(side.begin(), side.end(), side.begin(), 0.0));
    const double angle = 2 * std::asin(length / 2);
    for (int i = 0; i < size; ++i) {
      tip[i] = std::cos(angle) * tip[i] + std::sin(angle) * side[i] / width;
    }
    return point;
  }

  // Beyond it, the way leads back again.
  double farthest() const {
    return size > 1   ? std::numbers::sqrt2
           : turn > 0 ? turn / 2
                      : kWidestFactor * std::max(extent, 1.0);
  }
  double nearest() const { return std::min(extent, 1.0) / kWidestFactor; }
};

using Group = std::vector<Axis>;

double find_turn(const Probe& probe, const Axis& axis, double span) {
  const auto reached = [&](double gap) { return probe.reached(axis.moved(probe.centre, gap)); };
  for (const double turn : {1.0, kPi / 2, 2.0, kPi, 2 * kPi, 180.0, 360.0, span}) {
    if (turn > 0 && reached(turn) && !reached(turn / 2) && reached(-turn)) return turn;
  }
  return 0;
}

std::vector<Axis> find_axes(const Probe& probe, const SeenGoals& seen, const Numbers& spans) {
  std::vector<Axis> axes;
  for (int first = 0; first < seen.size(); first += axes.back().size) {
    const auto unit = std::ranges::find(seen.unit_vectors, first, &SeenGoals::UnitVector::first);
    Axis& axis = axes.emplace_back(Axis{first, unit == seen.unit_vectors.end() ? 1 : unit->size});
    if (seen.extents[first] > 0) axis.extent = seen.extents[first];
    if (axis.size == 1) axis.turn = find_turn(probe, axis, spans[first]);
  }
  return axes;
}

// How far the region reaches to one side: 0 for not at all, and kIgnored for all the way.
double find_reach(const Probe& probe, const Axis& axis, int side, double likely) {
  const auto inside = [&](double gap) {
    return probe.reached(axis.moved(probe.centre, side * gap));
  };
  if (inside(axis.farthest())) return kIgnored;
  const Bracket found = bisect(inside, {axis.nearest(), axis.farthest()}, kPrecision, likely);
  return found.low == axis.nearest() ? 0 : found.shortest_decimal();
}

// Whole numbers are often compared for equality, perhaps up to rounding.
bool must_be_equal(const Axis& axis, const Probe& probe, const SeenGoals& seen) {
  const double value = probe.centre[axis.first];
  const bool whole =
      seen.whole[axis.first] || (seen.extents[axis.first] == 0 && value == std::round(value));
  return whole && axis.tolerance < 1e-4 * (1 + std::abs(value));
}

// The p of the norm that two axes share: both may be off by the share s at which 2 s^p = 1.
double find_power(const Probe& probe, const Axis& a, const Axis& b) {
  const auto inside = [&](double power) {
    const double share = std::exp2(-1 / power);
    return probe.reached(b.moved(a.moved(probe.centre, share * a.tolerance), share * b.tolerance));
  };
  return bisect(inside, {Coordinate::kLowestPower, Coordinate::kHighestPower}, 100 * kPrecision, 2)
      .shortest_decimal();
}

void set_axis(const Axis& axis, int group, double power, Projection& goal) {
  for (Coordinate& each : std::span(goal.coordinates).subspan(axis.first, axis.size)) {
    each.tolerance = static_cast<float>(axis.tolerance);
    each.group = group;
    each.power = static_cast<float>(power);
    if (axis.turn == 0 || each.wraps()) continue;
    each.angle = true;
    each.turn = static_cast<float>(axis.turn);
  }
}

// A ball and a box are faster to test than groups.
void simplify(Projection& goal) {
  const auto all = [&goal](int group) {
    return std::ranges::all_of(goal.coordinates, [group](const Coordinate& each) {
      return each.ignored() || (each.group == group && each.power == 2);
    });
  };
  const bool ball = all(0) || goal.size() == 1;
  if (std::ranges::any_of(goal.quaternions, &Quaternion::either_sign)) return;
  if (!ball && !all(Coordinate::kAlone)) return;
  goal.region = ball ? Region::kBall : Region::kBox;
  for (Coordinate& each : goal.coordinates) each.group = Coordinate::kAlone;
}

void mark_quaternions(const Probe& probe, const SeenGoals& seen, Projection& goal) {
  for (const auto& [first, size] : seen.unit_vectors) {
    if (size != 4 || goal.coordinates[first].ignored()) continue;
    Numbers opposite = probe.centre;
    for (int i = first; i < first + size; ++i) {
      opposite[i] = -opposite[i];
      if (!goal.coordinates[i].bounds.known()) goal.coordinates[i].bounds = {-1, 1};
    }
    goal.quaternions.push_back({first, probe.reached(opposite)});
  }
}

// What one probe suggests: each axis's tolerance, then which axes share a norm, then its power.
std::optional<Projection> guess_region(Projection goal, const Probe& probe, const SeenGoals& seen,
                                       const Numbers& spans) {
  std::vector<Group> groups;
  double likely = 0;
  for (Axis& axis : find_axes(probe, seen, spans)) {
    axis.tolerance = find_reach(probe, axis, 1, likely);
    const bool equal = must_be_equal(axis, probe, seen);
    if (equal) axis.tolerance = 0.5;
    if (axis.tolerance == 0) return std::nullopt;
    set_axis(axis, Coordinate::kAlone, 2, goal);
    if (equal || axis.tolerance == kIgnored) continue;
    likely = axis.tolerance;
    const auto shared = std::ranges::find_if(groups, [&](const Group& group) {
      const Numbers edge = group[0].moved(probe.centre, kCorner * group[0].tolerance);
      return !probe.reached(axis.moved(edge, kCorner * axis.tolerance));
    });
    (shared == groups.end() ? groups.emplace_back() : *shared).push_back(axis);
  }
  std::erase_if(groups, [](const Group& group) { return group.size() == 1 && group[0].size == 1; });
  if (groups.size() > Coordinate::kMostGroups) return std::nullopt;
  if (std::ranges::all_of(goal.coordinates, &Coordinate::ignored)) return std::nullopt;
  for (int index = 0; index < std::ssize(groups); ++index) {
    const Group& group = groups[index];
    const double power = group.size() > 1 ? find_power(probe, group[0], group[1]) : 2;
    for (const Axis& axis : group) set_axis(axis, index, power, goal);
  }
  goal.region = Region::kGroups;
  return goal;
}

// At the rim, and far off, where a region may wrap or have other parts.
bool agrees(const Projection& region, const Probe& probe, const SeenGoals& seen, int ways,
            Random& random) {
  constexpr double kMargin = kGoalTestMargin / 2;
  std::vector<Numbers> points = rim(region, probe.centre, seen, ways, kMargin, random);
  for (int count = 0; count < ways; ++count) {
    const Numbers& other = seen.points[random.below(static_cast<int>(seen.points.size()))];
    Numbers way = SeenGoals::draw_way(Numbers(seen.size(), 1), random);
    for (int i = 0; i < seen.size(); ++i) way[i] = way[i] == 0 ? 0 : other[i] - probe.centre[i];
    points.push_back(seen.along(probe.centre, way, 1));
  }
  return std::ranges::all_of(points, [&](const Numbers& point) {
    const double distance = region.distance(point, probe.centre);
    return std::abs(distance - 1) < kMargin / 2 || probe.reached(point) == (distance <= 1);
  });
}

}  // namespace

std::optional<Projection> search_region(const Projection& goal, std::span<const Probe> probes,
                                        const SeenGoals& seen, const Numbers& spans, int ways) {
  if (!probes[0].reached(probes[0].centre)) return std::nullopt;
  // A test takes the numbers of a unit vector either one by one, or as an angle.
  SeenGoals one_by_one = seen;
  one_by_one.unit_vectors.clear();
  std::vector<const SeenGoals*> readings = {&one_by_one};
  if (!seen.unit_vectors.empty()) readings.push_back(&seen);
  for (const SeenGoals* reading : readings) {
    std::optional<Projection> region = guess_region(goal, probes[0], *reading, spans);
    if (!region) continue;
    mark_quaternions(probes[0], seen, *region);
    simplify(*region);
    Random random(0, Purpose::kProbe);
    const auto fits = [&](const Probe& each) {
      return agrees(*region, each, *reading, ways, random);
    };
    if (std::ranges::all_of(probes, fits)) return region;
  }
  return std::nullopt;
}

Projection sketch_region(Projection goal, std::span<const Probe> probes, const SeenGoals& seen,
                         const Numbers& spans) {
  constexpr double kShareOfExtent = 0.05;  // where the region shows no size of its own
  constexpr std::size_t kMostProbes = 6;
  std::vector<Axis> axes = find_axes(probes[0], seen, spans);
  bool bounded = false;
  for (Axis& axis : axes) {
    axis.tolerance = kIgnored;
    for (const Probe& probe : probes.first(std::min(probes.size(), kMostProbes))) {
      if (!probe.reached(probe.centre)) continue;
      const double ahead = find_reach(probe, axis, 1, axis.tolerance);
      const double behind = find_reach(probe, axis, -1, axis.tolerance);
      const double reach =
          ahead + behind < kIgnored ? (ahead + behind) / 2 : std::min(ahead, behind);
      if (reach > 0) axis.tolerance = std::min(axis.tolerance, reach);
    }
    bounded |= axis.tolerance != kIgnored;
  }
  // No number is ignored, since it may count where no probe went.
  for (Axis& axis : axes) {
    if (axis.tolerance == kIgnored) axis.tolerance = axis.extent * (bounded ? 1 : kShareOfExtent);
    if (seen.whole[axis.first]) axis.tolerance = std::max(axis.tolerance, 0.5);
    set_axis(axis, Coordinate::kAlone, 2, goal);
  }
  goal.region = Region::kBall;
  return goal;
}

}  // namespace hindsight::hac

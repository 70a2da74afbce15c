#include <algorithm>
#include <cmath>
#include <numbers>

#include <hindsight/hac/measure/goal_region.h>
#include <hindsight/hac/measure/step_checker.h>

namespace hindsight::hac {
namespace {

using Shape = Projection::Region;

constexpr double kSmallest = 1e-6;
constexpr double kLargest = 1e6;
constexpr double kPrecision = 1e-4;
constexpr int kFewestOfEachOutcome = 20;

double norm(const Numbers& gap, Shape shape) {
  double length = 0;
  for (const double part : gap) {
    length = shape == Shape::kBall ? std::hypot(length, part) : std::max(length, std::abs(part));
  }
  return length;
}

// People choose round tolerances, so this recovers 0.45 from a narrow bracket.
double shortest_decimal(double low, double high) {
  const double middle = (low + high) / 2;
  for (int digits = -static_cast<int>(std::floor(std::log10(middle)));; ++digits) {
    const double scale = std::pow(10.0, digits);
    const double rounded = std::round(middle * scale) / scale;
    if (low * (1 - 1e-6) <= rounded && rounded <= high * (1 + 1e-6)) return rounded;
  }
}

// Bisects along one axis. Most regions have one tolerance for all axes, so two tries on either side
// of `likely` often settle it.
std::optional<double> search_axis(const GapTest& reached, int size, int axis, double likely) {
  double low = kSmallest;
  double high = kLargest;
  Numbers gap(size);
  const auto narrow = [&](double distance) {
    if (distance <= low || distance >= high) return;
    gap[axis] = distance;
    (reached(gap) ? low : high) = distance;
  };
  for (const int sign : {1, -1}) narrow(likely * (1 + sign * kPrecision / 3));
  while (high > low * (1 + kPrecision)) narrow(std::sqrt(low * high));
  if (low == kSmallest || high == kLargest) return std::nullopt;
  return shortest_decimal(low, high);
}

Numbers gap_of(const Projection& goal, const Observation& step, const Numbers& desired) {
  Numbers gap;
  for (const Coordinate& coordinate : goal.coordinates) {
    const double part = value_of(coordinate, step) - desired[gap.size()];
    gap.push_back(coordinate.wraps() ? std::remainder(part, 2 * std::numbers::pi) : part);
  }
  return gap;
}

}  // namespace

GoalRegion GoalRegion::of(const Projection& goal) {
  GoalRegion region{.shape = goal.region};
  for (const Coordinate& each : goal.coordinates) region.tolerances.push_back(each.tolerance);
  return region;
}

void GoalRegion::apply_to(Projection& goal) const {
  goal.region = shape;
  for (int i = 0; i < goal.size(); ++i) goal.coordinates[i].tolerance = tolerances[i];
}

std::vector<std::pair<Numbers, bool>> GoalRegion::rim() const {
  constexpr int kRandomDirections = 4;
  std::vector<Numbers> directions = {Numbers(tolerances.size(), 1), Numbers(tolerances.size(), -1)};
  Random random(0, Purpose::kProbe);
  for (int i = 0; i < kRandomDirections; ++i) {
    std::ranges::generate(directions.emplace_back(tolerances.size()),
                          [&] { return random.normal(); });
  }
  std::vector<std::pair<Numbers, bool>> gaps;
  for (const Numbers& direction : directions) {
    for (const bool inside : {true, false}) {
      const double scale = (1 + (inside ? -2 : 2) * kGoalTestMargin) / norm(direction, shape);
      Numbers gap = direction;
      for (std::size_t i = 0; i < gap.size(); ++i) gap[i] *= scale * tolerances[i];
      gaps.emplace_back(std::move(gap), inside);
    }
  }
  return gaps;
}

GapTest gap_test(const GoalOracle& oracle, const Numbers& goal) {
  const auto value = [oracle, goal](Numbers gap) {
    std::ranges::transform(gap, goal, gap.begin(), std::plus());
    return oracle.value(gap, goal);
  };
  const double at_goal = value(Numbers(goal.size()));
  const double far_away = value(Numbers(goal.size(), kLargest));
  if (at_goal == far_away) return {};
  for (int power = std::ilogb(kSmallest); power < std::ilogb(kLargest); ++power) {
    const double between = value(Numbers(goal.size(), std::ldexp(1.0, power)));
    if (between != at_goal && between != far_away) return {};
  }
  return [value, at_goal](const Numbers& gap) { return value(gap) == at_goal; };
}

std::optional<GoalRegion> search_region(const GapTest& reached, int size) {
  GoalRegion region;
  Numbers corner;
  for (int axis = 0; axis < size; ++axis) {
    const auto tolerance =
        search_axis(reached, size, axis, axis > 0 ? region.tolerances.back() : 0);
    if (!tolerance) return std::nullopt;
    region.tolerances.push_back(*tolerance);
    corner.push_back(0.9 * *tolerance);
  }
  if (size > 1 && reached(corner)) region.shape = Shape::kBox;
  for (const auto& [gap, inside] : region.rim()) {
    if (reached(gap) != inside) return std::nullopt;
  }
  return region;
}

std::optional<GoalRegion> fit_region(const Trials& trials, const Projection& goal) {
  for (const Shape shape : {Shape::kBall, Shape::kBox}) {
    Numbers successes, failures;  // their distances
    for (const Trial& trial : trials.all()) {
      for (const Observation& step : trial.steps) {
        if (!step.success || step.goal != trial.start.goal) continue;
        if (!*step.success && step.terminated) continue;  // a crash may happen anywhere
        (*step.success ? successes : failures)
            .push_back(norm(gap_of(goal, step, step.goal), shape));
      }
    }
    if (std::min(std::ssize(successes), std::ssize(failures)) < kFewestOfEachOutcome) break;
    const double low = std::ranges::max(successes);
    const double high = std::ranges::min(failures);
    if (low < high && high <= low * (1 + kGoalTestMargin)) {
      return GoalRegion{Numbers(goal.size(), shortest_decimal(low, high)), shape};
    }
  }
  return std::nullopt;
}

}  // namespace hindsight::hac

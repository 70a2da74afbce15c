#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <hindsight/hac/views/place_cells.h>

namespace hindsight::hac {
namespace {

constexpr int kFewestAlongAxis = 2;
constexpr int kMostAlongAxis = 4096;

// The cell at or before `value`, and the share of the way to the next.
std::pair<int, float> locate(float value, const Interval& bounds, int count) {
  const float share = (value - bounds.low) / (bounds.high - bounds.low);
  const float position = (share > 0 ? std::min(share, 1.0F) : 0.0F) * (count - 1);
  const int cell = std::min(static_cast<int>(position), count - 2);
  return {cell, position - cell};
}

}  // namespace

bool PlaceCells::suit(const Projection& goal) {
  // Unequal tolerances show unlike quantities, such as a position and a velocity.
  if (goal.size() < 2 || goal.coordinates[0].tolerance != goal.coordinates[1].tolerance)
    return false;
  if (goal.size() > 2 && !goal.starts_with_location()) return false;
  return std::ranges::all_of(std::span(goal.coordinates).first(2), [](const Coordinate& axis) {
    return !axis.wraps() && axis.bounds.radius() > 0;
  });
}

PlaceCells PlaceCells::over(const Projection& goal, int most) {
  if (!suit(goal) || most < kFewestAlongAxis * kFewestAlongAxis) return {};
  const Coordinate& x = goal.coordinates[0];
  const Coordinate& y = goal.coordinates[1];
  const auto wanted = [](const Coordinate& axis) {
    return axis.bounds.radius() / static_cast<double>(axis.tolerance) + 1.5;
  };
  const double shrink =
      std::min(1.0, std::sqrt(most / (std::floor(wanted(x)) * std::floor(wanted(y)))));
  const auto count = [&](const Coordinate& axis, int limit) {
    return static_cast<int>(std::clamp<double>(wanted(axis) * shrink, kFewestAlongAxis, limit));
  };
  const int columns = count(x, most / kFewestAlongAxis);
  return {columns, count(y, most / columns), x.bounds, y.bounds};
}

void PlaceCells::excite(float point_x, float point_y, std::span<float> cells) const {
  const auto [column, right] = locate(point_x, x, columns);
  const auto [row, up] = locate(point_y, y, rows);
  std::ranges::fill(cells, 0.0F);
  const int first = row * columns + column;
  cells[first] = kStrength * (1 - right) * (1 - up);
  cells[first + 1] = kStrength * right * (1 - up);
  cells[first + columns] = kStrength * (1 - right) * up;
  cells[first + columns + 1] = kStrength * right * up;
}

void PlaceCells::serialize(const Archive& level, int /*state_size*/, int goal_size) {
  const Archive archive = level.group("places");
  archive.value("columns", columns);
  archive.value("rows", rows);
  archive.value("x_low", x.low);
  archive.value("x_high", x.high);
  archive.value("y_low", y.low);
  archive.value("y_high", y.high);
  check_scales(archive, std::array{x.low, x.high, y.low, y.high});
  const bool none = columns == 0 && rows == 0;
  if (none) return;
  if (std::min(columns, rows) < kFewestAlongAxis || std::max(columns, rows) > kMostAlongAxis ||
      goal_size < 2) {
    archive.refuse("its place cells are out of range");
  }
}

}  // namespace hindsight::hac

#include <algorithm>
#include <cstdint>

#include <fmt/format.h>

#include <hindsight/common/options/option.h>
#include <hindsight/common/support/error.h>
#include <hindsight/hac/goals/projection.h>

namespace hindsight::hac {
namespace {

constexpr double kLargest = 1e30;

// One field of every coordinate, as a tensor of Stored.
template <class Stored, class Field>
void serialize_field(const Archive& archive, std::string_view name,
                     std::vector<Coordinate>& coordinates, Field Coordinate::*field) {
  std::vector<Stored> values(coordinates.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = coordinates[i].*field;
  archive.vector(name, values);
  if (values.size() != coordinates.size()) archive.refuse("its goal has fields of unequal size");
  for (std::size_t i = 0; i < values.size(); ++i) coordinates[i].*field = values[i];
}

}  // namespace

void Projection::achieved(std::span<const float> state, std::span<float> goal) const {
  for (int i = 0; i < size(); ++i) goal[i] = coordinates[i].of(state);
}

float Projection::squared_distance(std::span<const float> state,
                                   std::span<const float> goal) const {
  float distance = 0;
  for (int i = 0; i < size(); ++i) {
    const Coordinate& coordinate = coordinates[i];
    const float gap = coordinate.difference(goal[i], coordinate.of(state)) / coordinate.tolerance;
    distance = region == Region::kBall ? distance + gap * gap : std::max(distance, gap * gap);
  }
  return distance;
}

void Projection::validate(std::string_view name, int state_size, bool needs_tolerance) const {
  if (coordinates.empty()) throw InputError(fmt::format("{} has no coordinates", name));
  for (int i = 0; i < size(); ++i) {
    const Coordinate& coordinate = coordinates[i];
    const auto check = [&](std::string_view field, double value, const Range& range) {
      check_range(fmt::format("{}[{}].{}", name, i, field), value, range);
    };
    check("index", coordinate.index, Range::closed(0, state_size - 1));
    check("sine_index", coordinate.sine_index, Range::closed(Coordinate::kNoSine, state_size - 1));
    if (needs_tolerance || !std::isnan(coordinate.tolerance)) {
      check("tolerance", coordinate.tolerance, Range::above(0, kLargest));
    }
    if (!std::isnan(coordinate.speed)) check("speed", coordinate.speed, Range::above(0, kLargest));
    if (coordinate.bounds.known()) {
      check("bounds.high", coordinate.bounds.high, Range::closed(coordinate.bounds.low, kLargest));
    }
  }
}

void Projection::serialize(const Archive& archive) {
  if (archive.loading()) coordinates.resize(archive.stored_bytes("index") / sizeof(std::int32_t));
  serialize_field<std::int32_t>(archive, "index", coordinates, &Coordinate::index);
  serialize_field<std::int32_t>(archive, "sine_index", coordinates, &Coordinate::sine_index);
  serialize_field<std::uint8_t>(archive, "angle", coordinates, &Coordinate::angle);
  serialize_field<float>(archive, "tolerance", coordinates, &Coordinate::tolerance);
  std::uint8_t ball = region == Region::kBall;
  archive.value("ball", ball);
  region = ball != 0 ? Region::kBall : Region::kBox;
}

}  // namespace hindsight::hac

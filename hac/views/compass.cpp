#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include <hindsight/hac/views/compass.h>

namespace hindsight::hac {
namespace {

struct Direction {
  float x = 0;
  float y = 0;

  static Direction of(float radians) { return {std::cos(radians), std::sin(radians)}; }
};

// The goal's value of the state's number `index`.
std::optional<float> wanted(const Sight& sight, int index) {
  const std::vector<Coordinate>& coordinates = sight.goal_space.coordinates;
  const auto found = std::ranges::find(coordinates, index, &Coordinate::index);
  if (found == coordinates.end()) return std::nullopt;
  return sight.goal[found - coordinates.begin()];
}

Direction facing(const Sight& sight, const Angle& angle) {
  if (angle.partner == Coordinate::kNoSine) return Direction::of(sight.state[angle.index]);
  return {sight.state[angle.index], sight.state[angle.partner]};
}

// Zero where the goal says nothing of the angle.
Direction facing_at_goal(const Sight& sight, const Angle& angle) {
  const std::optional<float> first = wanted(sight, angle.index);
  if (!first) return {};
  const std::optional<float> second = wanted(sight, angle.partner);
  return second ? Direction{*first, *second} : Direction::of(*first);
}

}  // namespace

// Any turning or mirroring is a sum of the four products, so it need not be known which number is
// the cosine.
void Compass::encode(const Sight& sight, std::span<float> input, int first) const {
  const auto way = [&](int axis) {
    return scale * (sight.goal[axis] - sight.goal_space.coordinates[axis].of(sight.state));
  };
  const float length = 1 + std::sqrt(way(0) * way(0) + way(1) * way(1));
  const Direction to{way(0) / length, way(1) / length};
  for (const Angle& angle : angles) {
    const Direction now = facing(sight, angle);
    const Direction end = facing_at_goal(sight, angle);
    const std::array<float, kInputsPerAngle> inputs = {now.x,
                                                       now.y,
                                                       now.x * end.x + now.y * end.y,
                                                       now.x * end.y - now.y * end.x,
                                                       to.x * now.x,
                                                       to.x * now.y,
                                                       to.y * now.x,
                                                       to.y * now.y,
                                                       to.x * end.x,
                                                       to.x * end.y,
                                                       to.y * end.x,
                                                       to.y * end.y};
    std::ranges::copy(inputs, &input[first]);
    first += kInputsPerAngle;
  }
}

void Compass::serialize(const Archive& archive, int state_size, int goal_size) {
  archive.vector("compass_angles", angles);
  archive.value("compass_scale", scale);
  check_scales(archive, std::span(&scale, 1));
  const auto in_state = [state_size](const Angle& angle) {
    return angle.index >= 0 && angle.partner >= Coordinate::kNoSine &&
           std::max(angle.index, angle.partner) < state_size;
  };
  if (goal_size < 2 || std::ssize(angles) > state_size || !std::ranges::all_of(angles, in_state)) {
    archive.refuse("its inputs do not fit its state");
  }
}

}  // namespace hindsight::hac

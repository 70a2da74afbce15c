#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include <hindsight/hac/views/scaled.h>

namespace hindsight::hac {

void check_scales(const Archive& archive, std::span<const float> values) {
  constexpr float kLargest = 1e30F;
  if (!std::ranges::all_of(values, [](float value) { return std::abs(value) <= kLargest; })) {
    archive.refuse("its scales are out of range");
  }
}

void serialize_scales(const Archive& archive, std::string_view name, Vector& values, int size) {
  archive.vector(name, values);
  if (size < 1 || std::ssize(values) != size) archive.refuse("its sizes disagree");
  check_scales(archive, values);
}

ScaledState ScaledState::raw(int state_size) {
  ScaledState state{std::vector<int>(state_size), Vector(state_size, 0), Vector(state_size, 1)};
  std::iota(state.indices.begin(), state.indices.end(), 0);
  return state;
}

ScaledState ScaledState::within(std::span<const Interval> bounds) {
  ScaledState state = raw(static_cast<int>(bounds.size()));
  for (const int i : state.indices) {
    state.centre[i] = bounds[i].centre();
    state.scale[i] = scale_for(bounds[i].radius());
  }
  return state;
}

int ScaledState::slot(int index) const {
  return static_cast<int>(std::ranges::lower_bound(indices, index) - indices.begin());
}

void ScaledState::drop(int index) {
  const int at = slot(index);
  if (at == size() || indices[at] != index) return;
  indices.erase(indices.begin() + at);
  centre.erase(centre.begin() + at);
  scale.erase(scale.begin() + at);
}

void ScaledState::serialize(const Archive& archive, int state_size, int /*goal_size*/) {
  if (archive.loading()) *this = raw(state_size);
  if (archive.loading() ? archive.contains("state_index") : size() < state_size) {
    archive.vector("state_index", indices);
    if (indices.empty() || indices.front() < 0 || indices.back() >= state_size ||
        std::ranges::adjacent_find(indices, std::greater_equal()) != indices.end()) {
      archive.refuse("its inputs do not fit its state");
    }
  }
  serialize_scales(archive, "state_centre", centre, size());
  serialize_scales(archive, "state_scale", scale, size());
}

void ScaledGoal::serialize(const Archive& archive, int /*state_size*/, int goal_size) {
  serialize_scales(archive, "goal_centre", centre, goal_size);
  serialize_scales(archive, "goal_scale", scale, goal_size);
}

void encode_rotations(const Sight& sight, std::span<const float> scale, std::span<float> way) {
  for (const Quaternion& quaternion : sight.goal_space.quaternions) {
    const int first = quaternion.first;
    std::array<float, 4> achieved{};
    for (int i = 0; i < 4; ++i)
      achieved[i] = sight.goal_space.coordinates[first + i].of(sight.state);
    quaternion.way(achieved, sight.goal.subspan(first).first<4>(), way.subspan(first).first<4>());
    for (int i = first; i < first + 4; ++i) way[i] *= scale[i];
  }
}

void WayToGoal::serialize(const Archive& archive, int /*state_size*/, int goal_size) {
  serialize_scales(archive, "offset_scale", scale, goal_size);
}

}  // namespace hindsight::hac

#include <algorithm>
#include <array>
#include <cmath>

#include <hindsight/hac/views/object_frame.h>

namespace hindsight::hac {
namespace {

constexpr float kLongest = 3;

// Keeps the direction, and bounds the length.
void squash(std::span<float> way, float scale) {
  float square = 0;
  for (const float part : way) square += part * part;
  const float factor = scale / (1 + scale * std::sqrt(square) / kLongest);
  for (float& part : way) part *= factor;
}

}  // namespace

ObjectFrame::ObjectFrame(const Sight& sight, int axes)
    : object_(&sight.goal_space), state_(sight.state), axes_(axes) {
  if (axes_ != 2) return;
  const float x = sight.goal[0] - object_->coordinates[0].of(state_);
  const float y = sight.goal[1] - object_->coordinates[1].of(state_);
  const float length = std::sqrt(x * x + y * y);
  if (length == 0) return;
  cosine_ = x / length;
  sine_ = y / length;
}

void ObjectFrame::from_world(std::span<float> place) const {
  for (int i = 0; i < axes_; ++i) place[i] -= object_->coordinates[i].of(state_);
  turn(place, -sine_);
}

void ObjectFrame::to_world(std::span<float> place) const {
  turn(place, sine_);
  for (int i = 0; i < axes_; ++i) place[i] += object_->coordinates[i].of(state_);
}

void ObjectFrame::turn(std::span<float> place, float sine) const {
  if (axes_ != 2) return;
  const float x = place[0];
  place[0] = cosine_ * x - sine * place[1];
  place[1] = sine * x + cosine_ * place[1];
}

void AroundObject::encode(const Sight& sight, std::span<float> input, int first) const {
  const std::size_t size = effector.size();
  const auto turned = input.subspan(first, size);
  const auto goal = input.subspan(first + size, size);
  const auto upright = input.subspan(first + 2 * size, size);
  for (std::size_t i = 0; i < size; ++i) {
    turned[i] = sight.state[effector[i]];
    goal[i] = sight.goal[i];
    upright[i] = turned[i] - sight.goal_space.coordinates[i].of(sight.state);
  }
  const ObjectFrame frame(sight, static_cast<int>(size));
  frame.from_world(turned);
  frame.from_world(goal);
  for (const auto way : {turned, goal, upright}) squash(way, scale);
}

void AroundObject::serialize(const Archive& archive, int state_size, int goal_size) {
  archive.vector("effector", effector);
  archive.value("effector_scale", scale);
  check_scales(archive, std::array{scale});
  const auto in_state = [state_size](int index) { return index >= 0 && index < state_size; };
  if (std::ssize(effector) > goal_size || !std::ranges::all_of(effector, in_state) || scale <= 0) {
    archive.refuse("its inputs do not fit its state");
  }
}

}  // namespace hindsight::hac

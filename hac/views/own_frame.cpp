#include <algorithm>

#include <hindsight/hac/views/own_frame.h>

namespace hindsight::hac {

void OwnFrame::rescale(const Heading& heading, ScaledState& state) {
  constexpr float kTiltScale = 4;  // a tilt of 0.25 is a lean of about 30 degrees
  const bool sees_location = std::ranges::binary_search(state.indices, heading.position) &&
                             state.scale[state.slot(heading.position)] != 0;
  const float facing = sees_location ? 1 : 0;
  std::ranges::copy(std::array{facing, kTiltScale, kTiltScale, facing},
                    state.scale.begin() + state.slot(heading.orientation));
}

bool OwnFrame::attach(const ScaledState& state, const WayToGoal& way, int way_slot) {
  for (int i = 0; i < 6; ++i) {
    const int index = i < 4 ? heading.orientation + i : heading.velocity + i - 4;
    if (!std::ranges::binary_search(state.indices, index)) return false;
    slots[i] = state.slot(index);
    scales[i] = state.scale[slots[i]];
  }
  if (way.size() < 2) return false;
  for (const int axis : {0, 1}) {
    slots[6 + axis] = way_slot + axis;
    scales[6 + axis] = way.scale[axis];
  }
  return true;
}

void OwnFrame::encode(const Sight& sight, std::span<float> input, int /*first*/) const {
  const auto state = sight.state;
  const Heading::View view = heading.view(state);
  const auto velocity = view.of(state[heading.velocity], state[heading.velocity + 1]);
  const auto way =
      view.of(sight.goal[0] - state[heading.position], sight.goal[1] - state[heading.position + 1]);
  const std::array turned{view.cosine, view.tilt[0], view.tilt[1], view.sine,
                          velocity[0], velocity[1],  way[0],       way[1]};
  for (std::size_t i = 0; i < turned.size(); ++i) input[slots[i]] = turned[i] * scales[i];
}

void OwnFrame::serialize(const Archive& archive, int state_size, int /*goal_size*/) {
  heading.serialize(archive.group("heading"));
  if (!heading.known()) archive.refuse("its heading is incomplete");
  heading.validate(state_size);
}

}  // namespace hindsight::hac

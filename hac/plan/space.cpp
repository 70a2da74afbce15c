#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include <hindsight/hac/plan/space.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {
namespace {

// A tilt of 0.25 is a lean of about 30 degrees.
constexpr float kTiltScale = 4;
// Sums of stored numbers must stay finite.
constexpr float kLargest = 1e30F;

void encode_view(const LevelSpace& space, std::span<const float> state, std::span<const float> goal,
                 std::span<float> input) {
  const Heading& heading = space.heading;
  const Heading::View view = heading.view(state);
  const auto put = [&](int first, std::span<const float> values) {
    for (int i = 0; i < std::ssize(values); ++i) {
      input[first + i] = values[i] * space.state_scale[first + i];
    }
  };
  put(heading.orientation, std::array{view.cosine, view.tilt[0], view.tilt[1], view.sine});
  put(heading.velocity, view.of(state[heading.velocity], state[heading.velocity + 1]));
  const auto way =
      view.of(goal[0] - state[heading.position], goal[1] - state[heading.position + 1]);
  const auto offset = input.subspan(state.size() + goal.size());
  for (const int axis : {0, 1}) offset[axis] = way[axis] * space.offset_scale[axis];
}

bool moderate(const LevelSpace& space) {
  const auto all_moderate = [](const Vector* values) {
    return std::ranges::all_of(*values, [](float value) { return std::abs(value) <= kLargest; });
  };
  const Vector others{space.valuation.gamma, space.valuation.lowest, space.places.x.low,
                      space.places.x.high,   space.places.y.low,     space.places.y.high};
  return std::ranges::all_of(
      std::array{&space.state_centre, &space.state_scale, &space.goal_centre, &space.goal_scale,
                 &space.offset_scale, &space.choice_centre, &space.choice_radius, &others},
      all_moderate);
}

}  // namespace

void LevelSpace::scale_state(std::span<const Interval> bounds) {
  state_centre.clear();
  state_scale.clear();
  for (const Interval& interval : bounds) {
    state_centre.push_back(interval.centre());
    state_scale.push_back(scale_for(interval.radius()));
  }
}

void LevelSpace::choose_within(std::span<const Interval> bounds) {
  for (const Interval& interval : bounds) {
    const float centre = interval.centre();
    float radius = std::min(centre - interval.low, interval.high - centre);
    while (centre - radius < interval.low || centre + radius > interval.high) {
      radius = std::nextafter(radius, 0.0F);
    }
    choice_centre.push_back(centre);
    choice_radius.push_back(std::max(radius, std::numeric_limits<float>::min()));
  }
}

void LevelSpace::take_view_of(const Heading& walker) {
  if (!walker.suits(goal)) return;
  heading = walker;
  const float facing = state_scale[heading.position] == 0 ? 0 : 1;
  std::ranges::copy(std::array{facing, kTiltScale, kTiltScale, facing},
                    state_scale.begin() + heading.orientation);
}

void Space::check_state(const Vector& state) const {
  check_point("environment's state", state, state_size());
}

void Space::check_goal(const Vector& goal) const {
  check_point("environment's goal", goal, goal_size());
}

bool Space::is_action(std::span<const float> action) const {
  return std::ssize(action) == action_size() &&
         std::ranges::all_of(action, [](float value) { return std::isfinite(value); });
}

void Space::encode(int level, std::span<const float> state, std::span<const float> goal,
                   std::span<float> input) const {
  const LevelSpace& space = levels[level];
  float* out = input.data();
  for (std::size_t i = 0; i < state.size(); ++i) {
    *out++ = (state[i] - space.state_centre[i]) * space.state_scale[i];
  }
  const int size = space.goal.size();
  for (int i = 0; i < size; ++i) {
    const Coordinate& coordinate = space.goal.coordinates[i];
    out[i] = coordinate.difference(goal[i], space.goal_centre[i]) * space.goal_scale[i];
    out[size + i] = coordinate.difference(goal[i], coordinate.of(state)) * space.offset_scale[i];
  }
  if (space.heading.known()) encode_view(space, state, goal, input);
  const std::size_t places = space.places.size();
  if (places == 0) return;
  const Coordinate& x = space.goal.coordinates[0];
  const Coordinate& y = space.goal.coordinates[1];
  space.places.encode(x.of(state), y.of(state), input.last(2 * places).first(places));
  space.places.encode(goal[0], goal[1], input.last(places));
}

void Space::to_choice(int level, std::span<const float> state, std::span<const float> output,
                      std::span<float> choice) const {
  const LevelSpace& space = levels[level];
  for (int i = 0; i < space.choice_size(); ++i) {
    choice[i] = space.choice_centre[i] + space.choice_radius[i] * output[i];
    if (space.relative) choice[i] += levels[level - 1].goal.coordinates[i].of(state);
  }
}

bool Space::to_output(int level, std::span<const float> state, std::span<const float> choice,
                      std::span<float> output) const {
  const LevelSpace& space = levels[level];
  bool inside = true;
  for (int i = 0; i < space.choice_size(); ++i) {
    float offset = choice[i] - space.choice_centre[i];
    if (space.relative) {
      const Coordinate& coordinate = levels[level - 1].goal.coordinates[i];
      offset = coordinate.difference(offset, coordinate.of(state));
    }
    const float share = offset / space.choice_radius[i];
    output[i] = std::clamp(share, -1.0F, 1.0F);
    inside = inside && output[i] == share;
  }
  return inside;
}

void Space::serialize(const Archive& archive) {
  archive.value("levels", hierarchy.levels);
  archive.value("horizon", hierarchy.horizon);
  archive.value("middle_horizon", hierarchy.middle_horizon);
  archive.value("top_horizon", hierarchy.top_horizon);
  if (hierarchy.levels < 1 || hierarchy.levels > kMaxLevels || hierarchy.horizon < 1 ||
      hierarchy.middle_horizon < 1 || hierarchy.top_horizon < 1) {
    archive.refuse("its levels or horizon are out of range");
  }
  levels.resize(hierarchy.levels);
  for (int level = 0; level < hierarchy.levels; ++level) {
    LevelSpace& space = levels[level];
    const Archive group = archive.group("level", level);
    const auto sized = [&](std::string_view name, Vector& values, int size) {
      group.vector(name, values);
      if (size < 1 || std::ssize(values) != size) group.refuse("its sizes disagree");
    };
    space.goal.serialize(group.group("goal"));
    space.places.serialize(group.group("places"));
    space.heading.serialize(group.group("heading"));
    if ((space.places.size() > 0 || space.heading.known()) && space.goal.size() < 2) {
      group.refuse("its sizes disagree");
    }
    space.valuation.per_step = level == 0;
    group.value("gamma", space.valuation.gamma);
    group.value("lowest_value", space.valuation.lowest);
    group.vector("state_scale", space.state_scale);
    group.vector("choice_radius", space.choice_radius);
    const int choice_size = level == 0 ? action_size() : levels[level - 1].goal.size();
    sized("state_centre", space.state_centre, state_size());
    sized("goal_centre", space.goal_centre, space.goal.size());
    sized("goal_scale", space.goal_scale, space.goal.size());
    sized("offset_scale", space.offset_scale, space.goal.size());
    sized("choice_centre", space.choice_centre, choice_size);
    std::uint8_t relative = space.relative;
    group.value("relative", relative);
    space.relative = relative != 0 && level > 0;
    if (std::ssize(space.state_scale) != state_size() || space.choice_size() != choice_size) {
      group.refuse("its sizes disagree");
    }
    if (!moderate(space)) group.refuse("its scales are out of range");
    space.heading.validate(state_size());
    space.goal.validate("the stored goal", state_size(), /*needs_tolerance=*/true);
  }
  format.serialize(archive.group("observation"), state_size(), goal_size());
}

void Space::serialize_scales(const Archive& archive) {
  const auto shape = [](const Space& space) {
    std::vector<int> sizes{space.state_size()};
    for (int index = 0; index < space.hierarchy.levels; ++index) {
      const LevelSpace& level = space.levels[index];
      sizes.insert(sizes.end(), {space.hierarchy.attempts(index), level.goal.size(),
                                 level.input_size(), level.choice_size()});
    }
    return sizes;
  };
  if (!archive.loading()) return serialize(archive);
  Space stored = *this;
  stored.serialize(archive);
  if (shape(stored) != shape(*this)) archive.refuse("it was trained with other sizes or horizons");
  *this = std::move(stored);
}

}  // namespace hindsight::hac

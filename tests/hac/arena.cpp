#include "hac/arena.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hindsight::test {
namespace {

constexpr float kHalfWall = 0.2F;

class ArenaEnvironment final : public Environment<Vector> {
 public:
  ArenaEnvironment(Arena arena, hac::Projection goal_space)
      : arena_(std::move(arena)), goal_space_(std::move(goal_space)) {}

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    random_ = Random(episode.seed);
    state = place_ = free_place(arena_.start);
    do {
      goal = goal_ = free_place(arena_.goal);
    } while (goal_space_.reached(place_, goal_));
  }

  Ending step(const Vector& action, Vector& state) override {
    const bool slips = random_.chance(arena_.slip);
    for (int i = 0; i < arena_.axes; ++i) {
      const float push = slips ? random_.uniform(-1, 1) : std::clamp(action[i], -1.0F, 1.0F);
      state = place_;
      state[i] += Arena::kStride * push;
      state[i] = arena_.ring && i == 0 ? std::remainder(state[i], 2 * std::numbers::pi_v<float>)
                                       : std::clamp(state[i], -arena_.radius, arena_.radius);
      if (!arena_.blocks(place_, state)) place_ = state;
    }
    state = place_;
    if (arena_.is_hole(place_)) return Ending::kTerminated;
    return goal_space_.reached(place_, goal_) ? Ending::kSuccess : Ending::kNone;
  }

 private:
  Vector free_place(const Vector& near) {
    Vector place(arena_.axes);
    do {
      for (int i = 0; i < arena_.axes; ++i) {
        place[i] = near.empty() ? arena_.radius * random_.uniform(-1, 1)
                                : near[i] + Arena::kStride * random_.uniform(-1, 1);
      }
    } while (arena_.blocks(place, place) || arena_.is_hole(place));
    return place;
  }

  Arena arena_;
  hac::Projection goal_space_;
  Random random_;
  Vector place_;
  Vector goal_;
};

bool in_divider(const Vector& place) { return std::abs(place[0]) < kHalfWall && place[1] < 0.5F; }

}  // namespace

hac::Task Arena::task() const {
  hac::Task task{.state_size = axes, .goal = {.region = hac::Projection::Region::kBall}};
  for (int i = 0; i < axes; ++i) {
    task.action_bounds.push_back({-1, 1});
    task.goal.coordinates.push_back({.index = i, .tolerance = tolerance, .angle = ring && i == 0});
  }
  task.step_limit = step_limit;
  task.make_environment = [arena = *this, goal_space = task.goal] {
    return std::make_unique<ArenaEnvironment>(arena, goal_space);
  };
  return task;
}

Arena divided_room(int axes) {
  Arena arena{.axes = axes};
  if (axes > 1) arena.blocks = [](const Vector&, const Vector& to) { return in_divider(to); };
  if (axes > 2) {
    arena.radius = 1;
    arena.tolerance = 0.35F;
  }
  return arena;
}

Arena dial() { return {.axes = 1, .ring = true, .start = {2.4F}, .goal = {-2.4F}}; }

Arena room_with_one_way_door() {
  return {.blocks = [](const Vector& from, const Vector& to) {
    const bool in_door = std::abs(to[1] + 0.8F) < 0.3F;
    return in_divider(to) && (!in_door || to[0] < from[0]);
  }};
}

Arena cliff_walk() {
  return {.start = {-1.2F, -1.2F}, .goal = {1.2F, -1.2F}, .is_hole = [](const Vector& place) {
            return std::abs(place[0]) < 0.7F && place[1] < -0.5F;
          }};
}

Arena field_with_holes() {
  return {.radius = 2,
          .start = {-1.7F, -1.7F},
          .goal = {1.7F, 1.7F},
          .is_hole = [](const Vector& place) {
            return std::hypot(std::abs(place[0]) - 0.9F, std::abs(place[1]) - 0.9F) < 0.35F;
          }};
}

Arena room_with_thin_wall(float slant) {
  return {.blocks = [slant](const Vector& from, const Vector& to) {
    const auto is_right = [slant](const Vector& place) {
      return place[0] > 0.13F + slant * place[1];
    };
    return to[1] < 0.7F && is_right(from) != is_right(to);
  }};
}

Arena sealed_room() {
  return {.radius = 1,
          .start = {-0.7F, 0},
          .goal = {0.7F, 0},
          .blocks = [](const Vector&, const Vector& to) { return std::abs(to[0]) < kHalfWall; }};
}

std::string failed_episodes(Agent& agent) {
  std::string text;
  int left = 5;
  const auto describe = [&](const Trace& trace) {
    if (trace.success || left-- <= 0) return;
    text += fmt::format("\nfrom ({:.2f}) to ({:.2f}): at ({:.2f}) after {} steps",
                        fmt::join(trace.states.front(), " "), fmt::join(trace.goal, " "),
                        fmt::join(trace.states.back(), " "), trace.actions.size());
    if (trace.subgoals.empty()) return;
    text += fmt::format(", with subgoal ({:.2f})", fmt::join(trace.subgoals.back().goal, " "));
  };
  agent.evaluate({.on_trace = describe});
  return text;
}

}  // namespace hindsight::test

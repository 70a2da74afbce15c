#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include <hindsight/app/report/scene.h>
#include <hindsight/hac/task.h>
#include <hindsight/hierq/grid.h>

namespace hindsight::app {

inline GridScene scene_of(const hierq::Grid& grid) {
  GridScene scene{grid.map()};
  for (int state = 0; state < grid.states(); ++state) scene.cells.push_back(grid.cell(state));
  return scene;
}

// A point that its actions move through a cube. With `angle`, its first coordinate is one.
inline hac::Task drifting_point(int size, bool angle = false) {
  static constexpr float kHalfSide = 3.14F;
  static constexpr float kSpeed = 0.2F;
  static constexpr float kGoal = 2;
  static constexpr float kTolerance = 0.5F;
  struct Point final : Environment<Vector> {
    Point(int size, bool angle) : place(size), turns(angle) {}
    void reset(const EpisodeKey& /*episode*/, Vector& state, Vector& goal) override {
      place.assign(place.size(), -kGoal);
      state = place;
      goal.assign(place.size(), kGoal);
    }
    Ending step(const Vector& action, Vector& state) override {
      for (std::size_t i = 0; i < place.size(); ++i) {
        place[i] += kSpeed * action[i];
        place[i] = i == 0 && turns ? std::remainder(place[i], 2 * std::numbers::pi_v<float>)
                                   : std::clamp(place[i], -kHalfSide, kHalfSide);
      }
      state = place;
      const auto near = [](float value) { return std::abs(value - kGoal) <= kTolerance; };
      return std::ranges::all_of(place, near) ? Ending::kSuccess : Ending::kNone;
    }
    Vector place;
    bool turns;
  };
  hac::Task task;
  task.make_environment = [=] { return std::make_unique<Point>(size, angle); };
  task.step_limit = 100;
  task.state_size = size;
  task.action_bounds.assign(size, {-1, 1});
  for (int i = 0; i < size; ++i) {
    task.goal.coordinates.push_back({.index = i,
                                     .tolerance = kTolerance,
                                     .angle = i == 0 && angle,
                                     .bounds = {-kHalfSide, kHalfSide},
                                     .speed = kSpeed});
  }
  return task;
}

// A dial in degrees, whose goal turns by 30 in each step. The goal's second number does not count.
inline hac::Task turning_dial() {
  struct Dial final : Environment<Vector> {
    void reset(const EpisodeKey& /*episode*/, Vector& state, Vector& goal) override {
      state = {0, 1};
      goal = target = {100, 1};
    }
    Ending step(const Vector& action, Vector& state) override {
      state[0] += action[0] / 10;
      return Ending::kNone;
    }
    bool move_goal(Vector& goal) override {
      target[0] += 30;
      goal = target;
      return true;
    }
    Vector target;
  };
  hac::Task task;
  task.make_environment = [] { return std::make_unique<Dial>(); };
  task.step_limit = 6;
  task.state_size = 2;
  task.action_bounds = {{-1, 1}};
  task.goal.coordinates = {{.index = 0, .tolerance = 5, .angle = true, .turn = 360},
                           {.index = 1, .tolerance = hac::kIgnored}};
  return task;
}

// A hand, the state's last two numbers, drags an object once it is near.
inline hac::Task dragged_object() {
  static constexpr float kSpeed = 0.2F;
  static constexpr float kReach = 0.6F;
  struct Table final : Environment<Vector> {
    void reset(const EpisodeKey& /*episode*/, Vector& state, Vector& goal) override {
      state = places = {0, 0, -1, 0.5F};
      goal = {2, 1};
    }
    Ending step(const Vector& action, Vector& state) override {
      const bool near = std::hypot(places[0] - places[2], places[1] - places[3]) < kReach;
      for (int i = near ? 0 : 2; i < 4; ++i) {
        places[i] = std::clamp(places[i] + kSpeed * action[i % 2], -3.0F, 3.0F);
      }
      state = places;
      const bool there = std::max(std::abs(places[0] - 2), std::abs(places[1] - 1)) <= 0.3F;
      return there ? Ending::kSuccess : Ending::kNone;
    }
    Vector places;
  };
  hac::Task task;
  task.make_environment = [] { return std::make_unique<Table>(); };
  task.step_limit = 60;
  task.state_size = 4;
  task.action_bounds.assign(2, {-1, 1});
  task.goal.coordinates = {{.index = 0, .tolerance = 0.3F}, {.index = 1, .tolerance = 0.3F}};
  task.effector = {2, 3};
  return task;
}

}  // namespace hindsight::app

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

}  // namespace hindsight::app

#pragma once

#include <optional>
#include <string>
#include <vector>

#include <hindsight/app/report/raster.h>
#include <hindsight/app/report/scene.h>
#include <hindsight/common/training/agent.h>

namespace hindsight::app {

// Values as letters.
struct Shading {
  static constexpr char kOutside = ' ';
  static constexpr char kUnlearned = '?';

  std::string shades;  // one of the above, or 'a' (lowest) to 'z' (highest)
  double lowest = kNever;
  double highest = -kNever;
};

// A value counts as learned if it is finite and above `unlearned`.
Shading shading_of(const std::vector<float>& values, double unlearned = -kNever);

// The top level's values on the way to one goal, with a shade for each pixel. It spans the map;
// without one, the goal's first two coordinates or, for HierQ, the states in rows.
struct ValueMap : Shading {
  Raster raster;
};

// Toward the episode's goal. Numbers of the state that the picture does not span are as at the
// episode's start. Empty if nothing says what to span.
std::optional<ValueMap> value_map(Agent& agent, const Scene& scene, const Trace& episode);

}  // namespace hindsight::app

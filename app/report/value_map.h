#pragma once

#include <optional>
#include <string>

#include <hindsight/app/report/raster.h>
#include <hindsight/app/report/scene.h>
#include <hindsight/common/training/agent.h>

namespace hindsight::app {

// The top level's values on the way to one goal, as a picture. It spans the map; without one, the
// goal's first two coordinates or, for a table, the states in rows.
struct ValueMap {
  static constexpr char kOutside = ' ';
  static constexpr char kUnlearned = '?';

  Raster raster;
  std::string shades;  // of each pixel: one of the above, or 'a' (lowest) to 'z' (highest)
  double lowest = kNever;
  double highest = -kNever;
};

// Toward the episode's goal. Numbers of the state that the picture does not span are as at the
// episode's start. Empty if nothing says what to span.
std::optional<ValueMap> value_map(Agent& agent, const Scene& scene, const Trace& episode);

}  // namespace hindsight::app

#pragma once

#include <string>

#include <hindsight/app/report/scene.h>
#include <hindsight/common/training/evaluation.h>

namespace hindsight::app {

struct Terminal {
  int columns = 80;
  bool colour = false;
};

// An episode as lines of text: the map with the path and each level's subgoals, then a legend and
// the outcome. Without a map, it lists the top level's subgoals.
std::string text_picture(const Scene& scene, const Trace& trace, const Terminal& terminal = {});

}  // namespace hindsight::app

#pragma once

#include <hindsight/app/report/scene.h>
#include <hindsight/hierq/grid.h>

namespace hindsight::app {

inline GridScene scene_of(const hierq::Grid& grid) {
  GridScene scene{grid.map()};
  for (int state = 0; state < grid.states(); ++state) scene.cells.push_back(grid.cell(state));
  return scene;
}

}  // namespace hindsight::app

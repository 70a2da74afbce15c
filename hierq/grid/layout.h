#pragma once

#include <vector>

#include <hindsight/common/maps/map_graph.h>
#include <hindsight/hierq/grid.h>

namespace hindsight::hierq {

// The truth about a grid. Its environments and its oracle read it; no learner does.
struct GridLayout {
  GridLayout(Map drawn, const GridOptions& chosen);

  int states() const { return graph.size() + static_cast<int>(holes.size()); }
  bool is_hole(int state) const { return state >= graph.size(); }
  std::optional<int> state(Cell cell) const;

  Map map;
  MapGraph graph;
  Endpoints endpoints;
  std::vector<Cell> holes;                // row by row
  std::vector<std::array<int, 4>> moves;  // where each leads, from each free cell
  int diameter = 0;
  GridOptions options;
};

Optimum find_optimum(const GridLayout& layout);

}  // namespace hindsight::hierq

#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <hindsight/common/maps/map.h>
#include <hindsight/common/maps/scenario.h>
#include <hindsight/common/options/option.h>
#include <hindsight/hierq/task.h>

namespace hindsight::hierq {

// Sutton's layout, with 104 free cells.
Map four_rooms();

struct GridOptions {
  double slip = 0;
  std::optional<int> step_limit;
  // In metres, for a map from an image: a whole number of its pixels. Only tasks with such a map
  // have this option, so declare() leaves it out.
  std::optional<double> cell_size;

  void declare(OptionTable& table);
};

// The most that any policy can do on a grid's episodes. Each figure is the best for itself.
struct Optimum {
  double success_rate = 0;
  double mean_steps = 0;  // a fall counts as the step limit
  double path_ratio = 0;
};

// The rows of a scenario that can be run. Episode i plays row i, and wraps around.
struct ScenarioTask {
  Task task;
  int episodes = 0;
  std::vector<std::string> skipped;  // the line of each other row, and the reason
};

struct GridLayout;

// A world of four moves (see kMoves) on a map. A move into a wall stays in place. The states are
// the free cells row by row, and then the holes. Copies and tasks share one layout.
class Grid {
 public:
  // Refuses a map whose marked goals cannot be reached, and a step limit that no episode can meet.
  explicit Grid(Map map, const GridOptions& options = {});

  // An image is coarsened to cells of `cell_size`.
  const Map& map() const;
  // With nothing left to derive.
  const GridOptions& options() const;

  int states() const;
  Cell cell(int state) const;
  // Empty for a wall or the outside.
  std::optional<int> state(Cell cell) const;

  // Episodes between the map's marks, or between any two cells that a path joins.
  Task task() const;

  // Skips rows for a map of another size, rows whose start is their goal, and rows with no path.
  // Refuses a scenario with no other row.
  ScenarioTask scenario(std::span<const ScenarioRow> rows) const;

  // By value iteration over the step limit; on a large map, for a sample of the goals.
  Optimum optimum() const;

 private:
  std::shared_ptr<const GridLayout> layout_;
};

}  // namespace hindsight::hierq

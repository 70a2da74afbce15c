#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <hindsight/hac/table/table_actor.h>
#include <hindsight/hierq/graph/move_table.h>

namespace hindsight::hac {

// What a table has learned of the goal space: its cells, and the moves between them. Each visited
// cell has a supposed move to the cell beyond each of its faces. Only a move that was seen leads to
// another mode.
class Atlas {
 public:
  explicit Atlas(const Lattice& lattice) : cells_(lattice) {}

  const Cells& cells() const { return cells_; }
  const hierq::MoveTable& moves() const { return moves_; }
  hierq::MoveTable& moves() { return moves_; }
  // The step at which a cell was first visited.
  std::int64_t found_at(int cell) const { return found_at_[cell]; }
  std::size_t bytes() const;

  // Whether a move changes the mode, and whether it can be made at all.
  bool flips(int edge) const {
    return cells_.mode(moves_.graph().source(edge)) != cells_.mode(moves_.graph().target(edge));
  }
  bool possible(int edge) const {
    return moves_[edge].length != hierq::kImpassable &&
           (moves_[edge].crossings > 0 || !flips(edge));
  }

  // Each step comes here before its places are visited, since it may bring a new mode.
  void watch(std::span<const float> state, std::span<const float> next_state);
  // Notes that the body was at `place` in `step`, and gives its cell. `likely` is the one before.
  // The place counts toward the cell's point by how far the body has just `moved`.
  int visit(const Place& place, float moved, std::int64_t step, int likely = Cells::kNone);
  // A hindsight action: the body got from one cell to another.
  void cross(int from, int to);
  // Halves a cell, whose parts must then be explored anew. Routes avoid one that is too small.
  void refine(int cell);

  // The edges of the cheapest way from `start` to the cell of `goal`, or to a cell that was never
  // visited if going straight on from there would be cheaper. False if there is neither.
  bool find_route(int start, const Place& goal, int retries, std::vector<int>& route);

  Roadmap roadmap() const;

  void serialize(const Archive& archive);

 private:
  int number(const Place& place);
  int suppose(int from, int to);
  void suppose_neighbours(int cell);

  Cells cells_;
  hierq::MoveTable moves_;
  std::vector<std::int64_t> found_at_;
  hierq::Search search_;
};

}  // namespace hindsight::hac

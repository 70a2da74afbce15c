#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <vector>

#include <hindsight/app/report/track.h>
#include <hindsight/common/training/agent.h>
#include <hindsight/hac/table/atlas.h>

namespace hindsight::app {

// What the table on top of an agent has learned; null if it has no such table.
const hac::Atlas* atlas_of(const Agent& agent);

// A table's cells and moves, laid flat on the first two tracks that it has. Cells that differ only
// in other coordinates share a square, and so do neighbours if there are too many to draw.
class TableGraph {
 public:
  static constexpr int kMostSquares = 40'000;
  // Lengths are whole units, which keeps a page small.
  static constexpr int kUnitsInCell = 16;

  using Point = std::array<int, 2>;

  struct Axis {
    int track;
    int index;  // in the table's subgoals
    float unit;
  };

  // Its corner is the multiple of its side at or below its point.
  struct Square {
    Point point;
    int side;
    std::int64_t found_at;
  };

  enum class Kind { kKnown, kFailed, kBlocked };

  // A known move leads back to an earlier square. The others lead the way that they were tried.
  struct Move {
    Kind kind;
    int square;
    Point way;

    // NOLINTNEXTLINE(modernize-use-nullptr): it takes the comparison with 0 for a pointer.
    auto operator<=>(const Move&) const = default;
  };

  // `level` is the table's. The atlas must outlive the graph.
  TableGraph(const hac::Atlas& atlas, const std::vector<Track>& tracks, int level,
             int most_squares = kMostSquares);

  const hac::Atlas& atlas() const { return *atlas_; }
  // With none, there are no squares either.
  const std::vector<Axis>& axes() const { return axes_; }
  // In the order in which they were found.
  const std::vector<Square>& squares() const { return squares_; }
  const std::vector<Move>& moves() const { return moves_; }
  int visited_cells() const { return visited_cells_; }

  // For each square, minus the cost of its cheapest route to `goal` over moves that are known and
  // not blocked. Minus infinity where there is none.
  std::vector<float> values(const Vector& goal) const;

 private:
  static constexpr int kNoSquare = -1;

  Point point_of(const hac::Place& place) const;
  int side_of(int cell) const;
  Point middle_of(int cell) const;
  Point way(const Point& from, const Point& to) const;
  void lay_squares(const std::vector<int>& cells);
  void lay_moves();

  const hac::Atlas* atlas_;
  std::vector<Axis> axes_;
  int least_side_ = 1;
  int visited_cells_ = 0;
  std::vector<int> square_of_;  // each cell
  std::vector<Square> squares_;
  std::vector<Move> moves_;
};

}  // namespace hindsight::app

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <hindsight/app/report/table/table_graph.h>
#include <hindsight/hac/agent.h>
#include <hindsight/hac/table/table_chooser.h>

namespace hindsight::app {
namespace {

using hierq::MoveTable;
using hierq::StateGraph;

// A search from the goal follows each move against its direction.
struct TrustedBackwards final : hierq::Search::Problem {
  explicit TrustedBackwards(const hac::Atlas& known) : atlas(known), moves(known.moves()) {}

  float cost(int edge) const override {
    const int move = StateGraph::reverse(edge);
    return atlas.possible(move) && moves.known(move) && !moves.blocked(move)
               ? moves.trusted_cost(move)
               : hierq::kImpassable;
  }

  const hac::Atlas& atlas;
  const MoveTable& moves;
};

// In the subgoals' own units.
Vector cell_sides(const hac::Lattice& lattice) {
  hac::Place one{};
  one.fill(1);
  Vector sides(lattice.axes());
  lattice.to_subgoal(one, sides);
  return sides;
}

}  // namespace

const hac::Atlas* atlas_of(const Agent& agent) {
  const auto* stack = dynamic_cast<const hac::Agent*>(&agent);
  if (stack == nullptr) return nullptr;
  const auto* table = dynamic_cast<const hac::TableChooser*>(&stack->top());
  return table != nullptr ? &table->atlas() : nullptr;
}

TableGraph::TableGraph(const hac::Atlas& atlas, const std::vector<Track>& tracks, int level,
                       int most_squares)
    : atlas_(&atlas), square_of_(atlas.cells().size(), kNoSquare) {
  const Vector sides = cell_sides(atlas.cells().lattice());
  for (int track = 0; track < std::ssize(tracks) && axes_.size() < 2; ++track) {
    if (const auto& part = tracks[track].parts[level - 1]) {
      axes_.push_back({track, part->index, sides[part->index] / kUnitsInCell});
    }
  }
  std::vector<int> cells;
  for (int cell = 0; cell < atlas.cells().size(); ++cell) {
    if (atlas.cells().visited(cell)) cells.push_back(cell);
  }
  visited_cells_ = static_cast<int>(cells.size());
  if (axes_.empty()) return;

  std::ranges::stable_sort(cells, {}, [&atlas](int cell) { return atlas.found_at(cell); });
  lay_squares(cells);
  while (std::ssize(squares_) > most_squares) {
    least_side_ = std::max(2 * least_side_, kUnitsInCell);
    lay_squares(cells);
  }
  lay_moves();
}

TableGraph::Point TableGraph::point_of(const hac::Place& place) const {
  const hac::Place within = atlas_->cells().lattice().wrapped(place);
  Point point{};
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    point[i] = static_cast<int>(std::floor(within[axes_[i].index] * kUnitsInCell));
  }
  return point;
}

int TableGraph::side_of(int cell) const {
  return std::max(static_cast<int>(atlas_->cells().side(cell) * kUnitsInCell), least_side_);
}

// Of the square that the cell has, or would have. Sides are powers of two.
TableGraph::Point TableGraph::middle_of(int cell) const {
  Point point = point_of(atlas_->cells().centre(cell));
  const int side = side_of(cell);
  for (std::size_t i = 0; i < axes_.size(); ++i) point[i] = (point[i] & -side) + side / 2;
  return point;
}

// The short way round an angle.
TableGraph::Point TableGraph::way(const Point& from, const Point& to) const {
  hac::Place difference{};
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    difference[axes_[i].index] = static_cast<float>(to[i] - from[i]) / kUnitsInCell;
  }
  difference = atlas_->cells().lattice().way({}, difference);
  Point result{};
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    result[i] = static_cast<int>(difference[axes_[i].index] * kUnitsInCell);
  }
  return result;
}

// A square takes its point and its step from the first of its cells.
void TableGraph::lay_squares(const std::vector<int>& cells) {
  squares_.clear();
  std::map<Point, int> numbers;  // by their middles, which squares of unequal sides never share
  for (const int cell : cells) {
    const auto [entry, added] = numbers.try_emplace(middle_of(cell), std::ssize(squares_));
    square_of_[cell] = entry->second;
    if (!added) continue;
    squares_.push_back(
        {point_of(atlas_->cells().point(cell)), side_of(cell), atlas_->found_at(cell)});
  }
}

void TableGraph::lay_moves() {
  const MoveTable& table = atlas_->moves();
  const StateGraph& graph = table.graph();
  for (int edge = 0; edge < graph.edges(); ++edge) {
    const int from = square_of_[graph.source(edge)];
    const int to = square_of_[graph.target(edge)];
    if (from == kNoSquare || table[edge].length == hierq::kImpassable) continue;
    if (table.known(edge) && to != kNoSquare && to < from) {
      moves_.push_back({Kind::kKnown, from, way(squares_[from].point, squares_[to].point)});
    }
    if (table.blocked(edge) || table[edge].failures > table[edge].successes) {
      moves_.push_back({table.blocked(edge) ? Kind::kBlocked : Kind::kFailed, from,
                        way(middle_of(graph.source(edge)), middle_of(graph.target(edge)))});
    }
  }
  std::erase_if(moves_, [](const Move& move) { return move.way == Point{}; });
  std::ranges::sort(moves_);
  moves_.erase(std::unique(moves_.begin(), moves_.end()), moves_.end());
}

std::vector<float> TableGraph::values(const Vector& goal) const {
  std::vector<float> values(squares_.size(), -hierq::kImpassable);
  const hac::Cells& cells = atlas_->cells();
  const StateGraph& graph = atlas_->moves().graph();
  hierq::Search search;
  if (!hac::begin_at_goal(cells, graph, cells.lattice().of_goal(goal), search,
                          hac::Lattice::kReach))
    return values;
  search.go_on(graph, TrustedBackwards(*atlas_));
  for (int cell = 0; cell < cells.size(); ++cell) {
    const int square = square_of_[cell];
    if (square != kNoSquare) values[square] = std::max(values[square], -search.distance(cell));
  }
  return values;
}

}  // namespace hindsight::app

#include <algorithm>

#include <hindsight/hac/table/atlas.h>

namespace hindsight::hac {
namespace {

using hierq::StateGraph;

constexpr int kNone = Cells::kNone;

// The way to a goal, on the assumption that all that was never tried works.
struct Hopeful final : hierq::Search::Problem {
  Hopeful(const Atlas& known, const Place& to, int more_tries)
      : atlas(known), cells(known.cells()), goal(to), retries(more_tries) {}

  float cost(int edge) const override {
    return atlas.possible(edge) ? atlas.moves().hopeful_cost(edge, retries) : hierq::kImpassable;
  }
  float estimate(int cell) const override {
    return cells.lattice().distance(cells.point(cell), goal);
  }
  bool is_end(int cell) const override { return !cells.visited(cell) || cells.covers(cell, goal); }

  const Atlas& atlas;
  const Cells& cells;
  const Place& goal;
  int retries;
};

}  // namespace

// A policy and the best policy each have a copy, and vectors have room to grow.
std::size_t Atlas::bytes() const {
  constexpr std::size_t kCopies = 4;
  return kCopies * (cells_.bytes() + moves_.bytes());
}

int Atlas::number(const Place& place) {
  const int cell = cells_.find_or_add(place);
  moves_.grow_to(cells_.size());
  found_at_.resize(cells_.size());
  return cell;
}

void Atlas::watch(std::span<const float> state, std::span<const float> next_state) {
  const int dropped = cells_.watch(state, next_state);
  for (int cell = 0; dropped != 0 && cell < cells_.size(); ++cell) {
    if ((cells_.mode(cell) & dropped) != 0) moves_.remove_moves_of(cell);
  }
}

int Atlas::visit(const Place& place, float moved, std::int64_t step, int likely) {
  // A body that stands still must not pull its cell's point to where it stands.
  constexpr float kLeastWeight = 1e-3F;
  const int cell = likely != kNone && cells_.holds(likely, place) ? likely : number(place);
  if (!cells_.visited(cell)) {
    found_at_[cell] = step;
    suppose_neighbours(cell);
  }
  cells_.visit(cell, place, std::max(moved, kLeastWeight));
  if (likely != kNone && cells_.mode(likely) != cells_.mode(cell))
    cells_.note_entrance(cell, place);
  return cell;
}

int Atlas::suppose(int from, int to) {
  const float length = cells_.lattice().distance(cells_.centre(from), cells_.centre(to));
  // A switch may flip within one place.
  return moves_.suppose(from, to, cells_.mode(from) == cells_.mode(to) ? length : length + 1);
}

void Atlas::suppose_neighbours(int cell) {
  // Just past each face, and off its middle, where smaller cells meet.
  constexpr float kHair = 1.0F / (4 << Cells::kMostHalvings);
  const Lattice& lattice = cells_.lattice();
  for (int axis = 0; axis < lattice.axes(); ++axis) {
    for (const float sign : {-1.0F, 1.0F}) {
      Place beyond = cells_.centre(cell);
      for (int i = 0; i < lattice.axes(); ++i) {
        beyond[i] += sign * (kHair + (i == axis ? cells_.side(cell) / 2 : 0));
      }
      const int neighbour = number(lattice.wrapped(beyond));
      if (neighbour != cell) suppose(cell, neighbour);
    }
  }
}

void Atlas::cross(int from, int to) { moves_.cross(suppose(from, to)); }

void Atlas::refine(int cell) {
  if (!cells_.visited(cell)) return;
  if (!cells_.split(cell)) return moves_.shun(cell);
  moves_.remove_moves_of(cell);
  const StateGraph& graph = moves_.graph();
  for (int edge = graph.first_edge(cell); edge != kNone; edge = graph.next_edge(edge)) {
    if (cells_.visited(graph.target(edge))) suppose_neighbours(graph.target(edge));
  }
}

bool Atlas::find_route(int start, const Place& goal, int retries, std::vector<int>& route) {
  route.clear();
  const StateGraph& graph = moves_.graph();
  const int end = search_.run(graph, start, Hopeful(*this, goal, retries));
  if (end == kNone) return false;
  for (int cell = end; cell != start; cell = graph.source(route.back())) {
    route.push_back(search_.edge_into(cell));
  }
  std::ranges::reverse(route);
  return true;
}

Roadmap Atlas::roadmap() const {
  Roadmap roadmap{cells_};
  roadmap.graph.grow_to(cells_.size());
  const StateGraph& graph = moves_.graph();
  for (int edge = 0; edge < graph.edges(); edge += 2) {
    if (!cells_.visited(graph.source(edge)) || !cells_.visited(graph.target(edge))) continue;
    roadmap.graph.join(graph.source(edge), graph.target(edge));
    for (const int move : {edge, StateGraph::reverse(edge)}) {
      roadmap.costs.push_back(possible(move) ? moves_.trusted_cost(move) : hierq::kImpassable);
    }
  }
  return roadmap;
}

void Atlas::serialize(const Archive& archive) {
  cells_.serialize(archive);
  moves_.grow_to(cells_.size());
  moves_.serialize(archive);
  archive.vector("found_at", found_at_);
  if (std::ssize(found_at_) != cells_.size()) archive.refuse("its cells are out of range");
}

}  // namespace hindsight::hac

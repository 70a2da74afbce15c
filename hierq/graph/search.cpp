#include <algorithm>
#include <utility>

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/detail/d_ary_heap.hpp>
#include <boost/iterator/iterator_facade.hpp>

#include <hindsight/hierq/graph/search.h>

namespace hindsight::hierq {
namespace {

constexpr int kNone = StateGraph::kNone;

struct Arc {
  int edge = kNone;
  float cost = 0;

  bool operator==(const Arc&) const = default;
};

// The edges that a problem allows, as one of Boost's incidence graphs.
struct Passable {
  class out_edge_iterator
      : public boost::iterator_facade<out_edge_iterator, Arc, boost::forward_traversal_tag, Arc> {
   public:
    out_edge_iterator() = default;
    out_edge_iterator(const Passable& owner, int edge) : owner_(&owner) { settle(edge); }

    Arc dereference() const { return arc_; }
    bool equal(const out_edge_iterator& other) const { return arc_.edge == other.arc_.edge; }
    void increment() { settle(owner_->graph.next_edge(arc_.edge)); }

   private:
    void settle(int edge) {
      while (edge != kNone && (arc_.cost = owner_->problem.cost(edge)) == kImpassable) {
        edge = owner_->graph.next_edge(edge);
      }
      arc_.edge = edge;
    }

    const Passable* owner_ = nullptr;
    Arc arc_;
  };

  using vertex_descriptor = int;
  using edge_descriptor = Arc;
  using degree_size_type = std::size_t;
  using directed_category = boost::directed_tag;
  using edge_parallel_category = boost::disallow_parallel_edge_tag;
  using traversal_category = boost::incidence_graph_tag;

  friend int source(Arc arc, const Passable& self) { return self.graph.source(arc.edge); }
  friend int target(Arc arc, const Passable& self) { return self.graph.target(arc.edge); }
  friend std::pair<out_edge_iterator, out_edge_iterator> out_edges(int state,
                                                                   const Passable& self) {
    return {{self, self.graph.first_edge(state)}, {}};
  }
  friend std::size_t out_degree(int state, const Passable& self) {
    const auto [first, last] = out_edges(state, self);
    return std::distance(first, last);
  }

  const StateGraph& graph;
  const Search::Problem& problem;
};

}  // namespace

// Boost's own A* is this same visit, but it allocates for every state each time, and stops early
// only by an exception.
struct Search::Frontier {
  using Heap = boost::d_ary_heap_indirect<int, 4, std::size_t*, float*>;

  explicit Frontier(std::size_t states)
      : priorities(states),
        places(states),
        colours(states),
        heap(priorities.data(), places.data()) {
    for (std::size_t state = 0; state < states; ++state) heap.push(static_cast<int>(state));
    clear();
  }

  void clear() {
    while (!heap.empty()) heap.pop();
    end = kNone;
  }

  // As the visit's queue, which runs dry once an end is found.
  using value_type = int;
  using size_type = std::size_t;
  bool empty() const { return end != kNone || heap.empty(); }
  std::size_t size() const { return heap.size(); }
  int& top() { return heap.top(); }
  const int& top() const { return heap.top(); }
  void push(int state) { heap.push(state); }
  void pop() { heap.pop(); }

  std::vector<float> priorities;
  std::vector<std::size_t> places;
  std::vector<boost::default_color_type> colours;
  Heap heap;
  int end = kNone;
};

Search::Search() : frontier_(std::make_unique<Frontier>(0)) {}

Search::Search(const Search& other) : Search() { make_room(other.distances_.size()); }

Search::~Search() = default;

void Search::reserve(const StateGraph& graph) {
  if (graph.states() <= std::ssize(distances_)) return;
  make_room(std::max<std::size_t>(graph.states(), 2 * distances_.size()));
}

void Search::make_room(std::size_t room) {
  distances_.resize(room, kImpassable);
  edges_.resize(room, kNone);
  touched_.reserve(room);
  frontier_ = std::make_unique<Frontier>(room);
}

int Search::run(const StateGraph& graph, int start, const Problem& problem) {
  begin(graph);
  add_start(start);
  return go_on(graph, problem);
}

bool Search::settled(int state) const { return frontier_->colours[state] == boost::black_color; }

void Search::begin(const StateGraph& graph) {
  reserve(graph);
  Frontier& frontier = *frontier_;
  frontier.clear();
  for (const int state : touched_) {
    distances_[state] = kImpassable;
    edges_[state] = kNone;
    frontier.colours[state] = boost::white_color;
  }
  touched_.clear();
}

void Search::add_start(int state, float distance) {
  touched_.push_back(state);
  distances_[state] = frontier_->priorities[state] = distance;
  frontier_->colours[state] = boost::gray_color;
  frontier_->push(state);
}

int Search::go_on(const StateGraph& graph, const Problem& problem) {
  struct Visitor : boost::default_bfs_visitor {
    bool relax(Arc arc, const Passable& passable) const {
      const int state = target(arc, passable);
      const float distance = search->distances_[source(arc, passable)] + arc.cost;
      if (distance >= search->distances_[state]) return false;
      search->distances_[state] = distance;
      search->edges_[state] = arc.edge;
      search->frontier_->priorities[state] = distance + passable.problem.estimate(state);
      return true;
    }
    void discover_vertex(int state, const Passable& /*passable*/) const {
      search->touched_.push_back(state);
    }
    void examine_vertex(int state, const Passable& passable) const {
      if (passable.problem.is_end(state)) search->frontier_->end = state;
    }
    void tree_edge(Arc arc, const Passable& passable) const { relax(arc, passable); }
    void gray_target(Arc arc, const Passable& passable) const {
      if (relax(arc, passable)) search->frontier_->heap.update(target(arc, passable));
    }

    Search* search = nullptr;
  } visitor;
  visitor.search = this;
  frontier_->end = kNone;
  const int* const no_sources = nullptr;
  boost::breadth_first_visit(Passable{graph, problem}, no_sources, no_sources, *frontier_, visitor,
                             frontier_->colours.data());
  return frontier_->end;
}

}  // namespace hindsight::hierq

#include <algorithm>
#include <utility>

#include <hindsight/hierq/graph/state_graph.h>

namespace hindsight::hierq {

int StateGraph::find(int from, int to) const {
  int edge = first_edge(from);
  while (edge != kNone && target(edge) != to) edge = next_edge(edge);
  return edge;
}

int StateGraph::join(int from, int to) {
  for (const auto& [tail, head] : {std::pair(from, to), std::pair(to, from)}) {
    next_.push_back(std::exchange(first_[tail], edges()));
    targets_.push_back(head);
  }
  return edges() - 2;
}

void StateGraph::serialize(const Archive& archive) {
  std::vector<int> targets = targets_;
  archive.vector("edge_targets", targets);
  if (!archive.loading()) return;
  const auto is_state = [this](int state) { return state >= 0 && state < states(); };
  if (targets.size() % 2 != 0 || !std::ranges::all_of(targets, is_state)) {
    archive.refuse("its edges do not fit its states");
  }
  std::ranges::fill(first_, kNone);
  next_.clear();
  targets_.clear();
  for (std::size_t edge = 0; edge < targets.size(); edge += 2) {
    if (targets[edge] == targets[edge + 1]) archive.refuse("an edge of its leads nowhere");
    join(targets[edge + 1], targets[edge]);
  }
}

}  // namespace hindsight::hierq

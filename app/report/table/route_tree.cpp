#include <algorithm>
#include <utility>

#include <hindsight/app/report/table/route_tree.h>
#include <hindsight/app/report/table/table_graph.h>

namespace hindsight::app {

RouteTree::RouteTree(hac::TableActor& actor, const hac::Cells& cells, Vector goal)
    : actor_(&actor), cells_(&cells), goal_(std::move(goal)), sides_(cell_sides(cells.lattice())) {}

int RouteTree::cell_of(const Vector& subgoal) const {
  hac::Place place{};
  for (std::size_t i = 0; i < sides_.size(); ++i) place[i] = subgoal[i] / sides_[i];
  return cells_->find(cells_->lattice().wrapped(place));
}

int RouteTree::add(const Vector& state) {
  const auto known = stop_in_.find(cells_->find(cells_->lattice().of_state(state)));
  if (known != stop_in_.end()) return known->second;

  std::vector<Vector> route = actor_->route(state, goal_);
  auto stop = std::ranges::find_if(
      route, [this](const Vector& subgoal) { return stop_in_.contains(cell_of(subgoal)); });
  int next = stop == route.end() ? kEnd : stop_in_.at(cell_of(*stop));
  while (stop != route.begin()) {
    const int cell = cell_of(*--stop);
    stops_.push_back({std::move(*stop), next});
    next = static_cast<int>(stops_.size()) - 1;
    // A cell that was halved since may have no part where its point was.
    if (cell != hac::Cells::kNone) stop_in_[cell] = next;
  }
  return next;
}

}  // namespace hindsight::app

#include <algorithm>
#include <utility>

#include <hindsight/app/report/table/route_tree.h>

namespace hindsight::app {

RouteTree::RouteTree(hac::TableActor& actor, const hac::Cells& cells, Vector goal)
    : actor_(&actor), cells_(&cells), goal_(std::move(goal)) {}

int RouteTree::add(const Vector& state) {
  const auto known = stop_in_.find(cells_->find(cells_->lattice().of_state(state)));
  if (known != stop_in_.end()) return known->second;

  const std::vector<hac::Place> route = actor_->route(state, goal_);
  auto stop = std::ranges::find_if(
      route, [this](const hac::Place& point) { return stop_in_.contains(cells_->find(point)); });
  int next = stop == route.end() ? kEnd : stop_in_.at(cells_->find(*stop));
  while (stop != route.begin()) {
    const int cell = cells_->find(*--stop);
    stops_.push_back({Vector(cells_->lattice().axes()), next});
    cells_->lattice().to_subgoal(*stop, stops_.back().subgoal);
    next = static_cast<int>(stops_.size()) - 1;
    // A cell that was halved since may have no part where its point was.
    if (cell != hac::Cells::kNone) stop_in_[cell] = next;
  }
  return next;
}

}  // namespace hindsight::app

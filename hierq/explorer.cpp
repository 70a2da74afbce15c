#include <algorithm>
#include <functional>
#include <limits>

#include <hindsight/hierq/explorer.h>

namespace hindsight::hierq {

Explorer::Explorer(const Moves& moves, int step_limit)
    : moves_(&moves),
      step_limit_(static_cast<float>(step_limit)),
      quota_(moves.states(), 1),
      signposts_(moves.states()),
      visits_(moves.states()) {}

int Explorer::choose(int state, Random& random) {
  if (wanted(state)) {
    route_.on_frontier = fewest_tries(state) == 0;
    return least_tried_action(state, random);
  }
  if (!wanted(route_.target)) ++route_.number;
  if (signposts_[state].route != route_.number) search(state);
  const bool has_route = signposts_[state].route == route_.number;
  route_.on_frontier = has_route && fewest_tries(route_.target) == 0;
  return has_route ? static_cast<int>(signposts_[state].action) : least_tried_action(state, random);
}

std::uint32_t Explorer::fewest_tries(int state) const {
  std::uint32_t fewest = moves_->tries(state, 0);
  for (int action = 1; action < moves_->actions(); ++action) {
    fewest = std::min(fewest, moves_->tries(state, action));
  }
  return fewest;
}

bool Explorer::wanted(int state) const {
  return fewest_tries(state) < quota_[state] && !moves_->is_final(state);
}

int Explorer::least_tried_action(int state, Random& random) const {
  const std::uint32_t fewest = fewest_tries(state);
  int chosen = 0;
  int ties = 0;
  for (int action = 0; action < moves_->actions(); ++action) {
    if (moves_->tries(state, action) == fewest && random.below(++ties) == 0) chosen = action;
  }
  return chosen;
}

// Dijkstra's search, which ends at a wanted state or, after a slip, back on the present route.
void Explorer::search(int start) {
  for (const int state : reached_) visits_[state] = {};
  reached_.assign(1, start);
  heap_.assign(1, {0.0F, start});
  visits_[start].cost = 0;
  while (!heap_.empty()) {
    std::ranges::pop_heap(heap_, std::greater());
    const auto [cost, state] = heap_.back();
    heap_.pop_back();
    if (cost > visits_[state].cost) continue;
    if (wanted(state)) {
      ++route_.number;
      route_.target = state;
    } else if (signposts_[state].route != route_.number) {
      reach_from(state);
      continue;
    }
    for (int at = state; at != start; at = visits_[at].from) {
      signposts_[visits_[at].from] = {route_.number,
                                      static_cast<std::uint32_t>(visits_[at].action)};
    }
    return;
  }
  raise_quota();
}

// A landing costs the tries that it takes on average, and a share of an episode for each fall.
void Explorer::reach_from(int state) {
  for (int action = 0; action < moves_->actions(); ++action) {
    auto spent = static_cast<float>(moves_->tries(state, action));
    for (const Moves::Landing& landing : moves_->landings(state, action)) {
      if (landing.terminated != 0) spent += static_cast<float>(landing.count) * step_limit_ / 4;
    }
    for (const Moves::Landing& landing : moves_->landings(state, action)) {
      const float cost = visits_[state].cost + spent / static_cast<float>(landing.count);
      Visit& visit = visits_[landing.state];
      if (landing.terminated != 0 || cost >= step_limit_) continue;
      if (visit.cost >= 0 && visit.cost <= cost) continue;
      if (visit.cost < 0) reached_.push_back(landing.state);
      visit = {cost, state, action};
      heap_.emplace_back(cost, landing.state);
      std::ranges::push_heap(heap_, std::greater());
    }
  }
}

void Explorer::raise_quota() {
  std::uint32_t fewest = std::numeric_limits<std::uint32_t>::max();
  for (const int state : reached_) {
    if (!moves_->is_final(state)) fewest = std::min(fewest, fewest_tries(state));
  }
  for (const int state : reached_) quota_[state] = fewest + fewest / 4 + 1;
}

void Explorer::serialize(const Archive& archive) {
  archive.array("quota", std::span(quota_));
  archive.array("signposts", std::span(signposts_));
  archive.value("route", route_);
  const auto actions = static_cast<std::uint32_t>(moves_->actions());
  if (route_.target < 0 || route_.target >= moves_->states() ||
      std::ranges::max(signposts_, {}, &Signpost::action).action >= actions) {
    archive.refuse("its route does not fit the task");
  }
}

}  // namespace hindsight::hierq

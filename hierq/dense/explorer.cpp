#include <algorithm>
#include <functional>

#include <hindsight/hierq/dense/explorer.h>

namespace hindsight::hierq {
namespace {

constexpr float kBonusDiscount = 0.9F;
constexpr int kBonusSweeps = 8;

}  // namespace

Explorer::Explorer(const Moves& moves, int step_limit)
    : moves_(&moves),
      step_limit_(static_cast<float>(step_limit)),
      signposts_(moves.states()),
      bonuses_(moves.states()),
      visits_(moves.states()) {}

int Explorer::choose(int state, Random& random) {
  // A search that finds nothing is costly, so it is repeated only now and then.
  if (on_frontier() || plan_.steps_left <= 0 || moves_->has_untried(state)) {
    const std::optional<int> action = toward_frontier(state, random);
    plan_.on_frontier = action.has_value();
    if (action) return *action;
  }
  if (--plan_.steps_left < 0) {
    const int states = moves_->states();
    for (int sweep = 0; sweep < kBonusSweeps; ++sweep) {
      for (int at = 0; at < states; ++at) back_up_bonus(sweep % 2 == 0 ? at : states - 1 - at);
    }
    plan_.steps_left = states * moves_->actions();
  }
  return back_up_bonus(state);
}

std::optional<int> Explorer::toward_frontier(int state, Random& random) {
  // Straight on where possible: a walk that gets somewhere shows the upper levels far subgoals.
  if (moves_->tries(state, plan_.heading) == 0) return plan_.heading;
  std::optional<int> untried;
  for (int action = 0, count = 0; action < moves_->actions(); ++action) {
    if (moves_->tries(state, action) == 0 && random.below(++count) == 0) untried = action;
  }
  if (untried) return plan_.heading = *untried;
  // A route that takes longer than it promised rested on luck.
  if (--plan_.route_steps_left < 0 || !moves_->has_untried(plan_.target)) {
    ++plan_.route;
    plan_.route_steps_left = 0;
  }
  if (signposts_[state].route != plan_.route) search(state);
  if (signposts_[state].route != plan_.route) return std::nullopt;
  return signposts_[state].action;
}

// Dijkstra's search, which ends at an untried move or, after a slip, back on the present route.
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
    if (moves_->has_untried(state)) {
      ++plan_.route;
      plan_.target = state;
      plan_.route_steps_left = static_cast<std::int32_t>(cost);
    } else if (signposts_[state].route != plan_.route) {
      reach_from(state);
      continue;
    }
    for (int at = state; at != start; at = visits_[at].from) {
      signposts_[visits_[at].from] = {plan_.route, static_cast<std::uint32_t>(visits_[at].action)};
    }
    return;
  }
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

int Explorer::back_up_bonus(int state) {
  int chosen = 0;
  float best = 0;
  for (int action = 0; action < moves_->actions() && !moves_->is_final(state); ++action) {
    const auto tries = static_cast<float>(std::max(moves_->tries(state, action), 1U));
    float sum = 1 / tries;
    for (const Moves::Landing& landing : moves_->landings(state, action)) {
      if (landing.terminated != 0) continue;
      sum += kBonusDiscount * static_cast<float>(landing.count) * bonuses_[landing.state];
    }
    const float mean = sum / tries;
    if (mean <= best) continue;
    best = mean;
    chosen = action;
  }
  bonuses_[state] = best;
  return chosen;
}

void Explorer::serialize(const Archive& archive) {
  archive.array("bonuses", std::span(bonuses_));
  archive.array("signposts", std::span(signposts_));
  archive.value("plan", plan_);
  const auto actions = static_cast<std::uint32_t>(moves_->actions());
  if (plan_.heading < 0 || plan_.heading >= moves_->actions() || plan_.target < 0 ||
      plan_.target >= moves_->states() || std::min(plan_.steps_left, plan_.route_steps_left) < 0 ||
      std::ranges::max(signposts_, {}, &Signpost::action).action >= actions) {
    archive.refuse("its route does not fit the task");
  }
}

}  // namespace hindsight::hierq

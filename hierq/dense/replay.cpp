#include <algorithm>
#include <cmath>

#include <hindsight/hierq/dense/replay.h>
#include <hindsight/hierq/dense/values.h>

namespace hindsight::hierq {
namespace {

constexpr int kMostSweepers = 16;
// A smaller task is done before another thread could wake.
constexpr int kFewestStatesToSpread = 1000;
constexpr int kStatesInASlice = 20'000;

}  // namespace

LevelBackups::LevelBackups(const Experience& experience, const Settings& settings,
                           const Hierarchy& hierarchy, int level) {
  const int states = experience.moves.states();
  const Valuation valuation = valuation_of(settings, level);
  backups = level == 0 ? Backups::of_moves(experience.moves, valuation)
                       : Backups::of_subgoals(experience.subgoals(level), states, valuation);
  // A lower level is only given goals within its H attempts. Slips may carry it farther off.
  double reach = level == hierarchy.top() ? states : std::pow(hierarchy.horizon, level + 1);
  if (experience.moves.stochastic()) reach = 2 * reach + 16;
  depth = static_cast<int>(std::min<double>(reach, states));
}

Replay::Replay(Experience& experience, const Settings& settings, const Hierarchy& hierarchy,
               Workers& workers, int probe)
    : experience_(experience),
      settings_(settings),
      hierarchy_(hierarchy),
      workers_(workers),
      probe_(probe),
      predecessors_(experience.moves),
      goals_(predecessors_.clustered_goals()) {
  const int states = experience.moves.states();
  const int width = states < kFewestStatesToSpread ? 1 : std::min(workers.threads(), kMostSweepers);
  sweepers_.reserve(width);
  for (int index = 0; index < width; ++index) sweepers_.emplace_back(states);
  begin_level(0);
}

bool Replay::advance() {
  const int batches = (static_cast<int>(goals_.size()) + kGoalsAtOnce - 1) / kGoalsAtOnce;
  for (int work = 0; work < kStatesInASlice; work += experience_.moves.states()) {
    if (next_batch_ == batches) {
      if (std::ssize(results_) == hierarchy_.levels) return true;
      begin_level(static_cast<int>(results_.size()));
    }
    const int count = std::min(static_cast<int>(sweepers_.size()), batches - next_batch_);
    workers_.for_each(count, [&](int index) {
      sweepers_[index].solve(level_->backups, predecessors_, batch(next_batch_ + index),
                             level_->depth);
    });
    for (int index = 0; index < count; ++index) keep(next_batch_++, sweepers_[index]);
  }
  return false;
}

void Replay::begin_level(int level) {
  const int states = experience_.moves.states();
  level_ = std::make_unique<LevelBackups>(experience_, settings_, hierarchy_, level);
  next_batch_ = 0;
  results_.push_back({std::make_shared<Choices>(states, goals_), std::vector<float>(states)});
  priced_by_.assign(states, {});
  if (level == hierarchy_.top()) return;
  for (int state = 0; state < states; ++state) {
    for (Subgoals::Entry& entry : experience_.subgoals(level + 1).from(state)) {
      priced_by_[entry.lands].emplace_back(state, &entry);
    }
  }
}

std::span<const int> Replay::batch(int index) const {
  const std::span<const int> rest = std::span(goals_).subspan(index * kGoalsAtOnce);
  return rest.first(std::min<std::size_t>(rest.size(), kGoalsAtOnce));
}

void Replay::keep(int batch_index, const Sweeper& sweeper) {
  const std::span<const int> goals = batch(batch_index);
  Result& result = results_.back();
  for (const int state : sweeper.states()) {
    result.choices->append(state, batch_index * kGoalsAtOnce,
                           std::span(sweeper.choices(state)).first(goals.size()));
  }
  for (std::size_t index = 0; index < goals.size(); ++index) {
    for (const auto& [state, entry] : priced_by_[goals[index]]) {
      entry->price = sweeper.worths(state)[index];
    }
    if (goals[index] != probe_) continue;
    for (const int state : sweeper.states())
      result.probe_worths[state] = sweeper.worths(state)[index];
  }
}

}  // namespace hindsight::hierq

#include <algorithm>
#include <limits>

#include <hindsight/hierq/dense/experience.h>
#include <hindsight/hierq/dense/ragged.h>

namespace hindsight::hierq {

Moves::Moves(int states, int actions)
    : actions_(actions), landings_(states * actions), tries_(states * actions), endings_(states) {}

void Moves::add(const Record<int>& step) {
  const int move = step.state * actions_ + step.proposed;
  ++tries_[move];
  if (step.ending == Ending::kSuccess || step.terminated()) ++endings_[step.next_state];
  for (Landing& landing : landings_[move]) {
    if (landing.state != step.next_state || (landing.terminated != 0) != step.terminated())
      continue;
    ++landing.count;
    return;
  }
  stochastic_ |= !landings_[move].empty();
  landings_[move].push_back({static_cast<std::uint16_t>(step.next_state), step.terminated(), 1});
}

bool Moves::is_final(int state) const {
  // Once is no sign: where goals vary, a state may be first seen as a goal.
  return endings_[state] > 1 &&
         std::ranges::max(std::span(tries_).subspan(state * actions_, actions_)) == 0;
}

bool Moves::has_untried(int state) const {
  return std::ranges::min(std::span(tries_).subspan(state * actions_, actions_)) == 0 &&
         !is_final(state);
}

std::int64_t Moves::untried() const { return std::ranges::count(tries_, 0U); }

double Moves::spread_bytes() const {
  std::size_t further = 0;
  for (const std::vector<Landing>& results : landings_)
    further += results.size() - !results.empty();
  return static_cast<double>(further * sizeof(Landing));
}

bool Moves::nearly_explored() const {
  if (4 * untried() > std::ssize(tries_)) return false;
  for (const std::vector<Landing>& results : landings_) {
    for (const Landing& landing : results) {
      if (landing.terminated == 0 && has_untried(landing.state)) return true;
    }
  }
  return false;
}

void Moves::serialize(const Archive& archive) {
  serialize_lists(archive.group("landings"), landings_, [&](const Landing& landing) {
    return landing.state < states() && landing.count > 0;
  });
  archive.array("endings", std::span(endings_));
  stochastic_ = std::ranges::any_of(landings_, [](const auto& all) { return all.size() > 1; });
  for (std::size_t move = 0; move < tries_.size(); ++move) {
    tries_[move] = 0;
    for (const Landing& landing : landings_[move]) tries_[move] += landing.count;
  }
}

Subgoals::Subgoals(int states, int kept)
    : kept_(kept),
      entries_(states),
      lowest_dropped_(states, std::numeric_limits<std::uint32_t>::max()) {}

const Subgoals::Entry* Subgoals::add(int state, int subgoal, int lands, bool one_step,
                                     float learning_rate) {
  if (lands == state) return nullptr;
  // A pair always draws the same lot, so most of a long window is turned away without a search.
  const auto pair = static_cast<std::uint64_t>(state) << 16 | subgoal;
  const auto lot = one_step ? 0 : static_cast<std::uint32_t>(Random(pair).bits() >> 33) + 1;
  if (lot >= lowest_dropped_[state]) return nullptr;

  std::vector<Entry>& entries = entries_[state];
  if (const auto known = std::ranges::find(entries, subgoal, &Entry::subgoal);
      known != entries.end()) {
    known->lands = lands;
    known->lot = std::min(known->lot, lot);
    known->penalties = known->penalties < 1e-6F ? 0 : known->penalties * (1 - learning_rate);
    return &*known;
  }
  const Entry entry{static_cast<std::uint16_t>(subgoal), static_cast<std::uint16_t>(lands), lot};
  if (one_step || std::ssize(entries) < kept_ ||
      std::ssize(entries) - std::ranges::count(entries, 0U, &Entry::lot) < kept_) {
    return &entries.emplace_back(entry);
  }
  const auto highest = std::ranges::max_element(entries, {}, &Entry::lot);
  const bool replaces = highest != entries.end() && highest->lot > lot;
  lowest_dropped_[state] = replaces ? highest->lot : lot;
  return replaces ? &(*highest = entry) : nullptr;
}

void Subgoals::penalize(int state, int subgoal, float learning_rate) {
  const auto entry = std::ranges::find(entries_[state], subgoal, &Entry::subgoal);
  if (entry != entries_[state].end()) entry->penalties += learning_rate * (1 - entry->penalties);
}

void Subgoals::serialize(const Archive& archive) {
  serialize_lists(archive, entries_, [&](const Entry& entry) {
    return std::max(entry.subgoal, entry.lands) < entries_.size() && entry.price >= 0 &&
           entry.price < 1;
  });
  archive.array("lowest_dropped", std::span(lowest_dropped_));
}

}  // namespace hindsight::hierq

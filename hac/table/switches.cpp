#include <algorithm>

#include <hindsight/hac/table/switches.h>

namespace hindsight::hac {
namespace {

constexpr float kReturnsToJudge = 8;
constexpr float kShortestUsefulTravel = 2;  // in cells, for each flip

}  // namespace

Switches::Switches(std::span<const Switch> switches) {
  for (const Switch& each : switches) entries_.push_back({each});
}

int Switches::mode(std::span<const float> state) const {
  int bits = 0;
  for (const Entry& entry : entries_) {
    if (entry.counts() && entry.flipped(state)) bits |= entry.bit;
  }
  return bits;
}

std::int32_t Switches::free_bit() const {
  const auto given = std::ranges::count_if(entries_, &Entry::bit);
  const bool room = std::ranges::count_if(entries_, &Entry::counts) < kMostAtOnce;
  return room && given < kMostBits ? 1 << given : 0;
}

int Switches::watch(std::span<const float> state, std::span<const float> next_state,
                    float distance) {
  int dropped = 0;
  for (Entry& entry : entries_) {
    const bool was = entry.flipped(state);
    const bool is = entry.flipped(next_state);
    if (entry.bit == 0 && (was || is)) entry.bit = free_bit();
    if (!entry.counts() || !was) continue;
    (is ? entry.travelled : entry.returns) += is ? distance : 1;
    if (entry.returns < kReturnsToJudge ||
        entry.travelled >= kShortestUsefulTravel * entry.returns) {
      continue;
    }
    entry.dropped = 1;
    dropped |= entry.bit;
  }
  return dropped;
}

void Switches::serialize(const Archive& archive, int state_size) {
  if (archive.loading()) entries_.clear();
  if (archive.loading() ? !archive.contains("switches") : empty()) return;
  archive.vector("switches", entries_);
  const auto sound = [state_size](const Entry& entry) {
    return entry.of.index >= 0 && entry.of.index < state_size && entry.bit >= 0 &&
           entry.bit < 1 << kMostBits;
  };
  if (!std::ranges::all_of(entries_, sound)) archive.refuse("its switches do not fit its state");
}

}  // namespace hindsight::hac

#include <algorithm>

#include <hindsight/hierq/dense/choices.h>
#include <hindsight/hierq/dense/ragged.h>

namespace hindsight::hierq {

Choices::Choices(int states, std::span<const int> goals) : position_(states, kNone), runs_(states) {
  std::uint16_t position = 0;
  for (const int goal : goals) position_[goal] = position++;
}

int Choices::at(int state, int goal) const {
  const std::vector<Run>& runs = runs_[state];
  const auto after = std::ranges::upper_bound(runs, position_[goal], {}, &Run::first);
  return after == runs.begin() ? kNone : std::prev(after)->choice;
}

void Choices::append(int state, int first, std::span<const std::uint16_t> choices) {
  std::vector<Run>& runs = runs_[state];
  if (!runs.empty() && runs.back().first == first) runs.pop_back();
  std::uint16_t current = runs.empty() ? kNone : runs.back().choice;
  unsigned differences = 0;  // a vector loop settles the usual case, in which the run goes on
  for (const std::uint16_t choice : choices) differences |= choice ^ current;
  for (std::size_t index = 0; differences != 0 && index < choices.size(); ++index) {
    if (choices[index] == current) continue;
    current = choices[index];
    runs.push_back({static_cast<std::uint16_t>(first + index), current});
  }
  if (current != kNone) runs.push_back({static_cast<std::uint16_t>(first + choices.size()), kNone});
}

double Choices::bytes() const {
  std::size_t count = 0;
  for (const std::vector<Run>& runs : runs_) count += runs.size();
  return static_cast<double>(count * sizeof(Run));
}

void Choices::serialize(const Archive& archive, int limit) {
  archive.array("positions", std::span(position_));
  serialize_lists(archive.group("runs"), runs_,
                  [&](const Run& run) { return run.choice < limit || run.choice == kNone; });
}

}  // namespace hindsight::hierq

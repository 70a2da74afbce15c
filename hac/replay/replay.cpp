#include <algorithm>
#include <numeric>

#include <hindsight/hac/replay/replay.h>

namespace hindsight::hac {
namespace {

// Most attempts take several steps, so fewer of them need room.
constexpr int kStepsPerAttempt = 4;

std::int64_t oldest(const Ring<Stretch>& ring) { return ring[ring.begin()][0].first; }

int floats_per_step(const Space& space) {
  int size = 2 * space.state_size() + space.action_size();
  for (const LevelSpace& level : space.levels) size += level.goal_size();
  return size;
}

}  // namespace

Replay::Replay(const Space& space, const Rules& rules, int capacity)
    : space_(&space),
      rules_(rules),
      state_size_(space.state_size()),
      points_(floats_per_step(space), capacity),
      marks_(space.hierarchy.levels + 1, capacity) {
  int offset = 2 * state_size_ + space.action_size();
  for (const LevelSpace& level : space.levels) {
    const std::size_t room = levels_.empty() ? 1 : std::max(capacity / kStepsPerAttempt, 1);
    levels_.push_back({offset, {1, room}, {level.choices.size(), room}, {1, room}});
    offset += level.goal_size();
    hindsight_action_.reserve(level.choices.size());
  }
}

std::size_t Replay::bytes_per_step(const Space& space) {
  std::size_t bytes = sizeof(float) * (floats_per_step(space) + space.hierarchy.levels + 1);
  for (const LevelSpace& level : std::span(space.levels).subspan(1)) {
    bytes += (2 * sizeof(Stretch) + sizeof(float) * level.choices.size()) / kStepsPerAttempt;
  }
  return bytes;
}

void Replay::add(const Record<Vector>& record) {
  if (record.level == 0) add_step(record);
  Level& level = levels_[record.level];
  const Stretch attempt{points_.end() - record.steps, points_.end() - 1};
  for (std::int64_t step = std::max(attempt.first, points_.begin()); step <= attempt.last; ++step) {
    std::ranges::copy(record.goal, &points_[step][level.goal_offset]);
  }
  level.recorded = points_.end();

  if (record.level > 0 && attempt.first >= points_.begin()) {
    hindsight_action(*space_, record, rules_, hindsight_action_);
    level.attempts.push()[0] = attempt;
    std::ranges::copy(hindsight_action_, level.actions.push().begin());
    // A penalty goes when its attempt does, which keeps their proportion.
    if (level.penalties.size() > 0 && oldest(level.penalties) < oldest(level.attempts))
      level.penalties.pop();
    if (penalized(record, rules_)) level.penalties.push()[0] = attempt;
  }
  if (record.closes_segment) close_segment(record.level);
}

void Replay::add_step(const Record<Vector>& record) {
  auto out = points_.push().begin();
  for (const Vector* point : {&record.state, &record.next_state, &record.proposed}) {
    out = std::ranges::copy(*point, out).out;
  }
  marks_.push().back() = record.terminated();

  const auto outlived = [this](const Ring<Stretch>& ring) {
    return ring.size() > 0 && oldest(ring) < points_.begin();
  };
  for (Level& level : levels_) {
    if (outlived(level.penalties)) level.penalties.pop();
    if (!outlived(level.attempts)) continue;
    level.attempts.pop();
    level.actions.pop();
  }
}

std::int64_t Replay::segment_begin(int level, std::int64_t step) const {
  const std::int64_t end = segment_end(level, step);
  for (std::int64_t low = points_.begin(); low < step;) {
    const std::int64_t middle = std::midpoint(low, step);
    if (segment_end(level, middle) == end) {
      step = middle;
    } else {
      low = middle + 1;
    }
  }
  return step;
}

void Replay::close_segment(int level) {
  const std::int64_t last = marks_.end() - 1;
  std::int64_t& begin = levels_[level].segment_begin;
  for (std::int64_t step = std::max(begin, marks_.begin()); step <= last; ++step) {
    marks_[step][level] = static_cast<std::int32_t>(last - step);
  }
  begin = last + 1;
}

void Replay::end_episode() {
  for (int index = 0; index < std::ssize(levels_); ++index) {
    Level& level = levels_[index];
    // The attempts that never finished have no goal on record; they get the one achieved.
    for (level.recorded = std::max(level.recorded, points_.begin()); level.recorded < points_.end();
         ++level.recorded) {
      space_->levels[index].goal.achieved(next_state(points_.end() - 1),
                                          points_[level.recorded].subspan(level.goal_offset));
    }
    close_segment(index);
  }
}

void Replay::serialize(const Archive& archive) {
  points_.serialize(archive.group("points"));
  marks_.serialize(archive.group("marks"));
  for (int index = 0; index < std::ssize(levels_); ++index) {
    Level& level = levels_[index];
    const Archive group = archive.group("level", index);
    level.attempts.serialize(group.group("attempts"));
    level.actions.serialize(group.group("actions"));
    level.penalties.serialize(group.group("penalties"));
    group.value("segment_begin", level.segment_begin);
    group.value("recorded", level.recorded);
  }
  if (archive.loading() && !consistent()) archive.refuse("its replay contradicts itself");
}

// Whether every step that is named is stored, since sampling checks no index.
bool Replay::consistent() const {
  const auto same_rows = [](const auto& a, const auto& b) {
    return a.begin() == b.begin() && a.end() == b.end();
  };
  const auto stored = [this](Stretch stretch) {
    return points_.begin() <= stretch.first && stretch.first <= stretch.last &&
           stretch.last < points_.end();
  };
  if (!same_rows(points_, marks_)) return false;
  for (int index = 0; index < std::ssize(levels_); ++index) {
    const Level& level = levels_[index];
    if (!same_rows(level.attempts, level.actions)) return false;
    for (const std::int64_t step : {level.segment_begin, level.recorded}) {
      if (step < 0 || step > points_.end()) return false;
    }
    for (std::int64_t step = points_.begin(); step < points_.end(); ++step) {
      if (!stored({step, segment_end(index, step)})) return false;
    }
    for (const Ring<Stretch>* ring : {&level.attempts, &level.penalties}) {
      for (std::int64_t row = ring->begin(); row < ring->end(); ++row) {
        if (!stored((*ring)[row][0])) return false;
      }
    }
  }
  return true;
}

}  // namespace hindsight::hac

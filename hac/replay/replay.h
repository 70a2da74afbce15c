#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <hindsight/common/hierarchy/transition.h>
#include <hindsight/hac/replay/ring.h>
#include <hindsight/hac/stack/space.h>

namespace hindsight::hac {

// The primitive steps first ... last of one lane.
struct Stretch {
  std::int64_t first;
  std::int64_t last;

  int steps() const { return static_cast<int>(last - first) + 1; }
};

// One lane's experience. Every level reads the same primitive steps: an attempt or a segment is a
// stretch of them. The oldest go first, so whatever follows a stored step is stored too.
class Replay {
 public:
  // `space` must outlive the replay.
  Replay(const Space& space, const Rules& rules, int capacity);

  static std::size_t bytes_per_step(const Space& space);

  void add(const Record<Vector>& record);
  // Closes the segments that an unstable episode left open.
  void end_episode();

  // A log's actions are examples to follow, as well as experience.
  void mark_as_log() { is_log_ = true; }
  bool is_log() const { return is_log_; }

  int steps() const { return points_.size(); }
  std::int64_t steps_seen() const { return points_.end(); }
  std::int64_t draw_step(Random& random) const { return points_.draw(random); }

  std::span<const float> state(std::int64_t step) const { return points_[step].first(state_size_); }
  std::span<const float> next_state(std::int64_t step) const {
    return points_[step].subspan(state_size_, state_size_);
  }
  std::span<const float> action(std::int64_t step) const {
    return points_[step].subspan(2 * state_size_, space_->action_size());
  }
  bool terminated(std::int64_t step) const { return marks_[step].back() != 0; }

  // Whether the goal that `level` pursued in a step is known yet: its attempt has finished.
  bool has_goal(int level, std::int64_t step) const { return step < levels_[level].recorded; }
  std::span<const float> goal(int level, std::int64_t step) const {
    return points_[step].subspan(levels_[level].goal_offset, space_->levels[level].goal_size());
  }

  // The last step of the segment of `level` that holds `step`; so far, if it is still open.
  std::int64_t segment_end(int level, std::int64_t step) const {
    return step >= levels_[level].segment_begin ? points_.end() - 1 : step + marks_[step][level];
  }

  // The first step of that segment that is still stored.
  std::int64_t segment_begin(int level, std::int64_t step) const;

  // Above level 0: the finished attempts with their hindsight actions, and the penalised ones.
  const Ring<Stretch>& attempts(int level) const { return levels_[level].attempts; }
  const Ring<float>& hindsight_actions(int level) const { return levels_[level].actions; }
  const Ring<Stretch>& penalties(int level) const { return levels_[level].penalties; }

  void serialize(const Archive& archive);

 private:
  struct Level {
    int goal_offset;
    Ring<Stretch> attempts;
    Ring<float> actions;
    Ring<Stretch> penalties;
    std::int64_t segment_begin = 0;  // of the open segment
    std::int64_t recorded = 0;       // the end of the last finished attempt
  };

  void add_step(const Record<Vector>& record);
  void close_segment(int level);
  bool consistent() const;

  const Space* space_;
  Rules rules_;
  int state_size_;
  bool is_log_ = false;
  Ring<float> points_;        // state, next state, action, and each level's goal
  Ring<std::int32_t> marks_;  // each level's steps to its segment's end, and whether it terminated
  std::vector<Level> levels_;
  Vector hindsight_action_;
};

}  // namespace hindsight::hac

#include <vector>

#include <hindsight/hac/logs/retell.h>

namespace hindsight::hac {
namespace {

class Narrator {
 public:
  Narrator(const Space& space, const PastEpisode& episode,
           const std::function<void(const Record<Vector>&)>& sink)
      : space_(space), episode_(episode), sink_(sink), goals_(space.hierarchy.levels) {}

  void tell() {
    const int top = space_.hierarchy.top();
    goals_[top].assign(episode_.goal.begin(), episode_.goal.end());
    for (int first = 0; first < episode_.steps;) {
      const int end = segment_end(top, first);
      if (episode_.goal.empty()) space_.achieved(top, episode_.state(end), goals_[top]);
      tell_segment(top, first, end);
      first = end;
    }
  }

 private:
  int attempt_end(int level, int first) {
    return level == 0 ? first + 1 : segment_end(level - 1, first);
  }

  int segment_end(int level, int first) {
    int end = attempt_end(level, first);
    for (int made = 1; made < space_.hierarchy.attempts(level) && end < episode_.steps; ++made) {
      const int further = attempt_end(level, end);
      if (level < space_.hierarchy.top() && !can_propose(level + 1, first, further)) break;
      end = further;
    }
    return end;
  }

  bool can_propose(int level, int first, int end) {
    if (space_.hierarchy.holds_subgoals) return true;  // every attempt takes all its steps
    space_.achieved(level - 1, episode_.state(end), subgoal_);
    output_.resize(subgoal_.size());
    return space_.to_output(level, episode_.state(first), subgoal_, output_);
  }

  // The actions that the level above sets follow the place, and get their mean.
  void label(int level, int first, int end) {
    space_.achieved(level, episode_.state(end), goals_[level]);
    int slot = space_.levels[level].goal.size();
    for (const int tool : space_.levels[level].choices.tool_actions) {
      float sum = 0;
      for (int step = first; step < end; ++step) sum += episode_.action(step)[tool];
      goals_[level][slot++] = sum / (end - first);
    }
  }

  void tell_segment(int level, int first, int last) {
    while (first < last) {
      const int end = attempt_end(level, first);
      if (level == 0) {
        assign(action_, episode_.action(first));
      } else {
        label(level - 1, first, end);
        tell_segment(level - 1, first, end);
      }
      assign(state_, episode_.state(first));
      assign(next_state_, episode_.state(end));
      sink_({.level = level,
             .state = state_,
             .proposed = level == 0 ? action_ : goals_[level - 1],
             .next_state = next_state_,
             .goal = goals_[level],
             .steps = end - first,
             .result = level == 0 ? Result::kPrimitive : Result::kReached,
             .tested = false,
             .closes_segment = end == last,
             .ending = end == episode_.steps ? episode_.ending : Ending::kNone});
      first = end;
    }
  }

  static void assign(Vector& point, std::span<const float> row) {
    point.assign(row.begin(), row.end());
  }

  const Space& space_;
  const PastEpisode& episode_;
  const std::function<void(const Record<Vector>&)>& sink_;
  std::vector<Vector> goals_;  // of each level's open segment
  Vector state_, next_state_, action_, subgoal_, output_;
};

}  // namespace

void retell(const Space& space, const PastEpisode& episode,
            const std::function<void(const Record<Vector>&)>& sink) {
  Narrator(space, episode, sink).tell();
}

}  // namespace hindsight::hac

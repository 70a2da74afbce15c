#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include <hindsight/common/hierarchy/transition.h>

namespace hindsight {

// A transition written out in full, for people to read. Learners work from records.
struct Transition {
  enum class Kind { kPrimitive, kHindsightAction, kHindsightGoal, kSubgoalTest };

  int level;
  Kind kind;
  Vector state;
  Vector action;
  float reward;
  Vector next_state;
  Vector goal;
  float discount;

  bool operator==(const Transition&) const = default;
};

constexpr std::string_view name(Transition::Kind kind) {
  constexpr std::string_view kNames[] = {"primitive", "hindsight_action", "hindsight_goal",
                                         "subgoal_test"};
  return kNames[static_cast<int>(kind)];
}

// Turns one lane's records into transitions. Of the hindsight goals that a learner may draw, it
// shows the one of the paper's example: the state in which the segment ended.
template <GoalSpace Space>
class TransitionLog {
 public:
  using Point = typename Space::Point;

  // One valuation a level. `space` must outlive the log.
  TransitionLog(const Space& space, std::vector<Valuation> valuations, const Rules& rules)
      : space_(&space),
        valuations_(std::move(valuations)),
        rules_(rules),
        segments_(valuations_.size()) {}

  void add(const Record<Point>& record) {
    const int level = record.level;
    Step step{record.state, {}, record.next_state, record.steps, record.terminated()};
    hindsight_action(*space_, record, rules_, step.action);
    emit(level, level == 0 ? Kind::kPrimitive : Kind::kHindsightAction, step, record.goal);
    if (penalized(record, rules_)) {
      const Step proposal{record.state, record.proposed, record.next_state};
      emit(level, Kind::kSubgoalTest, proposal, record.goal, penalty(valuations_[level]));
    }

    if (!rules_.hindsight_goals) return;
    segments_[level].push_back(std::move(step));
    if (!record.closes_segment) return;
    Point achieved{};
    space_->achieved(level, record.next_state, achieved);
    for (const Step& past : segments_[level]) emit(level, Kind::kHindsightGoal, past, achieved);
    segments_[level].clear();
  }

  const std::vector<Transition>& transitions() const { return transitions_; }

 private:
  using Kind = Transition::Kind;

  struct Step {
    Point state;
    Point action;
    Point next_state;
    int steps = 0;
    bool terminated = false;
  };

  void emit(int level, Kind kind, const Step& step, const Point& goal) {
    const bool reached = space_->reached(level, step.next_state, goal);
    emit(level, kind, step, goal,
         outcome(valuations_[level], reached, step.terminated, step.steps));
  }

  void emit(int level, Kind kind, const Step& step, const Point& goal, Outcome worth) {
    transitions_.push_back({level, kind, to_vector(step.state), to_vector(step.action),
                            worth.reward, to_vector(step.next_state), to_vector(goal),
                            worth.discount});
  }

  const Space* space_;
  std::vector<Valuation> valuations_;
  Rules rules_;
  std::vector<std::vector<Step>> segments_;  // the open segment of each level
  std::vector<Transition> transitions_;
};

}  // namespace hindsight

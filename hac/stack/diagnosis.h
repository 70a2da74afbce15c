#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <hindsight/common/hierarchy/transition.h>
#include <hindsight/hac/stack/space.h>

namespace hindsight::hac {

// Watches training, so that a run which does not learn can say why. No learner reads it.
class Diagnosis {
 public:
  // `space` must outlive it. With `judges_subgoals`, level 0 is meant to reach them.
  Diagnosis(const Space& space, int lanes, bool judges_subgoals);

  void record(int lane, const Record<Vector>& record);
  void end_episode(int lane, Ending ending);

  // For people, causes before effects. `top_finding` is what the top level knows of itself and the
  // level below. Empty if nothing stands out.
  std::string text(const std::string& top_finding = {}) const;

  void serialize(const Archive& archive);

 private:
  // A mean in which each case counts for less as others follow.
  struct Recent {
    double sum = 0;
    double weight = 0;

    void add(double value, double memory);
    double mean() const { return weight > 0 ? sum / weight : 0; }
  };

  // Checkpoints store these bytes.
  struct Tally {
    Recent crashed;  // these are shares of the episodes
    Recent timed_out;
    Recent left_goal;
    Recent stood_still;
    Recent goal_outside;
    Recent steps_to_crash;
    Recent subgoals_missed;
    // Of the latest goal that lay outside.
    double outside_value = 0;
    std::int64_t outside_coordinate = 0;
  };

  struct Episode {
    Vector start;  // as a goal
    Vector goal;
    struct Course {
      std::int32_t steps = 0;
      std::int32_t moved = 0;    // beyond the tolerance from the start
      std::int32_t touched = 0;  // the goal
    } course;
  };

  const Projection& goal_space() const { return space_->levels.back().goal; }
  void step(Episode& episode, const Record<Vector>& record);
  void visit(const Vector& state);
  bool note_if_outside(const Vector& goal);
  std::string outside_text() const;

  const Space* space_;
  bool judges_subgoals_;
  Tally tally_;
  std::vector<Interval> visited_;  // by each of the goal's numbers
  std::vector<Episode> episodes_;  // of each lane
};

}  // namespace hindsight::hac

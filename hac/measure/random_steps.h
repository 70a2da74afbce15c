#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <hindsight/common/support/random.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {

// The random actions of one episode. Each is held for a while, or nothing would get up to speed.
class RandomActions {
 public:
  // Both must outlive this.
  RandomActions(const Task& task, Random& random)
      : bounds_(task.action_bounds),
        discrete_(task.discrete_actions),
        random_(&random),
        action_(bounds_.size()) {}

  const Vector& next();

 private:
  std::span<const Interval> bounds_;
  bool discrete_;
  Random* random_;
  Vector action_;
  int hold_ = 0;
};

struct Step {
  Vector state;
  Vector action;
  Vector next_state;

  float change(int index) const { return next_state[index] - state[index]; }
};

// What short episodes of random actions showed of a task.
struct RandomSteps {
  std::vector<Vector> goals;  // one for each episode
  std::vector<Step> steps;    // but for those in which the simulation broke down
  std::int64_t taken = 0;
  bool fell = false;  // an episode ended away from its goal
  bool goal_moved = false;

  // A high quantile of the changes in a step, since one collision can make the largest.
  float usual_top_speed(const Coordinate& coordinate) const;
};

RandomSteps take_random_steps(const Task& task, std::uint64_t seed);

// Fills in all that the task leaves open and that such steps show.
void measure_steps(Task& task, const RandomSteps& seen);

}  // namespace hindsight::hac

#pragma once

#include <span>
#include <vector>

#include <hindsight/common/hierarchy/hierarchy.h>
#include <hindsight/common/hierarchy/transition.h>
#include <hindsight/hac/goals/projection.h>
#include <hindsight/hac/measure/observation_format.h>
#include <hindsight/hac/views/heading.h>
#include <hindsight/hac/views/place_cells.h>

namespace hindsight::hac {

// The scale that takes `radius` to 1. What does not vary keeps its own.
inline float scale_for(float radius) { return radius > 1e-6F ? 1 / radius : 1; }

// What one level's networks see and say. All vectors of a kind have one number for each of the
// state's, the goal's or the choice's; a scale of 0 hides that number.
struct LevelSpace {
  Projection goal;
  Valuation valuation{};

  // The input is (state − centre) × scale, (goal − centre) × scale, (goal − achieved) × scale,
  // and then any place cells: those of what the state achieves, and those of the goal.
  Vector state_centre, state_scale;
  Vector goal_centre, goal_scale;
  Vector offset_scale;
  PlaceCells places;
  // If known, the velocity and the way to the goal are ahead and to the left, not along x and y,
  // and the orientation's four numbers are the heading's cosine, the tilt's two and its sine.
  Heading heading;

  // The choice is centre + radius × the actor's output, plus what the state achieves if relative.
  Vector choice_centre, choice_radius;
  bool relative = false;

  int input_size() const {
    return static_cast<int>(state_scale.size()) + 2 * (goal.size() + places.size());
  }
  int choice_size() const { return static_cast<int>(choice_radius.size()); }

  // Maps each interval of the state to [-1, 1].
  void scale_state(std::span<const Interval> bounds);
  // Makes the choice an action, which no rounding takes past `bounds`.
  void choose_within(std::span<const Interval> bounds);
  // For the level that moves the body, once its scales are set. Where it sees no location, it
  // sees no heading either. Does nothing unless `walker` suits the goal.
  void take_view_of(const Heading& walker);
};

// The goals of every level, and the translation between the world's numbers and the networks'.
struct Space {
  using Point = Vector;

  Hierarchy hierarchy;
  std::vector<LevelSpace> levels;
  ObservationFormat format;

  int state_size() const { return static_cast<int>(levels.front().state_scale.size()); }
  int goal_size() const { return levels.back().goal.size(); }
  int action_size() const { return levels.front().choice_size(); }

  // Of what an environment gave; these throw an InputError.
  void check_state(const Vector& state) const;
  void check_goal(const Vector& goal) const;
  // Of the right size, and finite.
  bool is_action(std::span<const float> action) const;

  bool reached(int level, std::span<const float> state, std::span<const float> goal) const {
    return levels[level].goal.reached(state, goal);
  }

  void achieved(int level, std::span<const float> state, Vector& goal) const {
    goal.resize(levels[level].goal.size());
    levels[level].goal.achieved(state, goal);
  }

  void encode(int level, std::span<const float> state, std::span<const float> goal,
              std::span<float> input) const;

  // From an actor's output in [-1, 1] to an action or subgoal.
  void to_choice(int level, std::span<const float> state, std::span<const float> output,
                 std::span<float> choice) const;

  // The way back. A choice out of range is clipped, and gives false.
  bool to_output(int level, std::span<const float> state, std::span<const float> choice,
                 std::span<float> output) const;

  void serialize(const Archive& archive);
  // For a checkpoint. Its networks were trained on the stored scales, whatever measuring the task
  // gives now; but levels, horizons and sizes must be the ones that this space has.
  void serialize_scales(const Archive& archive);
};

}  // namespace hindsight::hac

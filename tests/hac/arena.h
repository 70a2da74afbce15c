#pragma once

#include <functional>
#include <string>

#include <hindsight/common/training/agent.h>
#include <hindsight/hac/task.h>

namespace hindsight::test {

// A point in a box, which an action moves by up to kStride along each axis. Its state is its place.
struct Arena {
  static constexpr float kStride = 0.1F;

  int axes = 2;
  float radius = 1.5F;
  float tolerance = 0.25F;
  int step_limit = 200;
  bool ring = false;  // the first axis is an angle
  double slip = 0;    // the share of actions that a random one replaces
  // An episode's start and goal lie near these, or anywhere that is free if they are empty.
  Vector start;
  Vector goal;
  // Asked of the move along each axis in turn, so the point slides along walls.
  std::function<bool(const Vector& from, const Vector& to)> blocks =
      [](const Vector& /*from*/, const Vector& /*to*/) { return false; };
  std::function<bool(const Vector& place)> is_hole = [](const Vector& /*place*/) { return false; };

  hac::Task task() const;
};

// With two axes or more, a thick wall across the first leaves a gap at the top of the second.
Arena divided_room(int axes = 2);
// From 2.4 to −2.4 radians, which is 1.5 across the wrap and 4.8 through zero.
Arena dial();
// A divided room whose wall has a door that lets the point through to the right only.
Arena room_with_one_way_door();
// The straight way from the start to the goal leads over a cliff.
Arena cliff_walk();
// Two of its four holes lie on the straight way.
Arena field_with_holes();
// A wall of no thickness, which cuts through cells. It moves `slant` along x for each unit of y.
Arena room_with_thin_wall(float slant);
// A wall with no gap parts the start from the goal.
Arena sealed_room();

// Where a few of the agent's failed episodes began, ended and were headed.
std::string failed_episodes(Agent& agent);

}  // namespace hindsight::test

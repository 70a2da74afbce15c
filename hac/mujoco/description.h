#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <hindsight/common/support/random.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac::mujoco {

// A union of closed intervals; a single number is one of no length.
struct Values {
  struct Piece {
    double low;
    double high;
  };

  std::vector<Piece> pieces;

  bool contains(double value) const;
  Interval hull() const;
  // Uniform over the pieces' length; among single numbers, each is as likely.
  double draw(Random& random) const;
};

// A quantity of the model, such as "hip_1" or "torso.x", and the values that it takes.
struct Entry {
  std::string key;  // for messages
  std::string name;
  Values values;
};

struct GoalEntry {
  Entry entry;         // the values are a goal's in training; a subgoal has none
  Values test_values;  // outside training
  Coordinate coordinate;
};

// A task file, checked as far as can be without the model.
struct Description {
  // The name, the limits, the target and the paper's settings.
  Task task;
  std::string model;
  std::string keyframe;
  int steps_per_action = 0;
  double min_distance = 0;
  double effector_clearance = 0;
  std::vector<std::string> circular;
  std::vector<Entry> start;
  std::vector<Entry> goal_requires;
  std::vector<Entry> alive;
  std::vector<GoalEntry> goal;
  std::vector<GoalEntry> subgoal;
  std::vector<GoalEntry> paper_subgoal;
  std::vector<GoalEntry> effector;  // its coordinate for each of the goal's
};

// Throws an InputError that names the key at fault.
Description parse_description(std::string_view text);

// The same task file with its name fixed and another model's path.
std::string relocated(std::string_view text, std::string_view name, std::string_view model);

}  // namespace hindsight::hac::mujoco

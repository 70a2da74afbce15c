#pragma once

#include <memory>
#include <vector>

#include <hindsight/hac/mujoco/description.h>
#include <hindsight/hac/mujoco/model.h>

namespace hindsight::hac::mujoco {

// A task file with its names found in its model. All of a task's simulators share one.
struct Blueprint {
  struct Rule {
    Quantity quantity;
    Values values;
  };

  // One number of the state.
  struct Reading {
    enum class Form { kPlain, kCosine, kSine };

    Quantity quantity;
    Form form = Form::kPlain;
  };

  Model model;
  int steps_per_action;
  double min_distance;
  double effector_clearance;
  int keyframe = -1;
  std::vector<Reading> state;
  std::vector<Rule> start;
  std::vector<Rule> training_goal;
  std::vector<Rule> test_goal;
  std::vector<Rule> goal_requires;
  std::vector<Rule> alive;
  Projection goal;
  std::vector<int> effector;
  bool reads_derived = false;  // in the state or in `alive`
};

std::unique_ptr<Environment<Vector>> make_simulation(std::shared_ptr<const Blueprint> blueprint);

}  // namespace hindsight::hac::mujoco

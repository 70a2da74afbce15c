#pragma once

#include <cstdint>
#include <optional>

#include <hindsight/common/options/options.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {

// The top level's chooser. kNetwork is the paper's HAC.
enum class Top { kAuto, kNetwork, kTable };

// HAC's own options. The defaults are the `fast` preset; what is empty is derived from the task.
struct Settings {
  static constexpr int kFewestReplaySteps = 1024;

  Top top = Top::kAuto;
  std::optional<bool> hold;
  std::optional<bool> move_effector;
  std::optional<bool> rival;
  double cell_scale = 1;
  double max_memory = 4;

  std::optional<int> hidden_width;
  std::optional<int> hidden_depth;
  int batch_size = 128;
  int shards = 2;
  std::optional<double> actor_rate;
  std::optional<double> critic_rate;
  std::optional<double> gamma;
  std::optional<double> tau;
  std::optional<double> action_penalty;
  bool sigmoid_q = false;
  std::optional<bool> cross_entropy;
  double huber_limit = 1;
  std::optional<double> optimism;
  std::optional<double> actor_averaging;

  std::optional<double> updates_per_step;
  std::optional<double> lower_updates;
  int eager_steps = 20'000;
  std::optional<double> thinning_steps;
  int updates_per_episode = 0;
  std::optional<int> replay_steps;
  double hindsight_share = 0.75;
  double goal_margin = 0.3;
  std::optional<double> other_goal_share;
  bool future_goals = true;
  bool relabel_penalties = true;
  std::optional<int> return_steps;
  double window_share = 0.75;
  double penalty_weight = 0.25;
  double cloning = 0.3;

  bool scaled_inputs = true;
  std::optional<bool> running_normalization;
  std::optional<bool> bearing;
  std::optional<bool> hide_noise;
  bool own_view = true;
  std::optional<int> place_cells;
  bool relative_subgoals = true;
  bool paper_subgoal = false;
  std::optional<int> middle_horizon;
  std::optional<int> top_horizon;

  std::optional<bool> progress_reward;
  std::optional<bool> limit_effort;
  std::optional<double> action_noise;
  std::optional<double> subgoal_noise;
  std::optional<double> random_actions;

  static Settings of(Preset preset);

  // The `fast` values of the open options that most tasks share.
  static Settings usual();
  // Those of a network that pursues the task's goal from its own choices, with no subgoal tests.
  static Settings steady();
  // With each option that is left open here taken from `defaults`.
  Settings or_else(const Settings& defaults) const;

  void declare(OptionTable& table);
  // Those that any stack of actors and critics has.
  void declare_networks(OptionTable& table);
};

}  // namespace hindsight::hac

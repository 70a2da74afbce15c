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
  double cell_scale = 1;
  double max_memory = 4;

  int hidden_width = 64;
  int hidden_depth = 2;
  int batch_size = 128;
  int shards = 2;
  double actor_rate = 2e-3;
  double critic_rate = 3e-3;
  std::optional<double> gamma;
  double tau = 0.2;
  double action_penalty = 0.01;
  bool sigmoid_q = false;
  double huber_limit = 1;
  double optimism = 2;
  double actor_averaging = 1;

  std::optional<double> updates_per_step;
  std::optional<double> lower_updates;
  int eager_steps = 20'000;
  std::optional<double> thinning_steps;
  int updates_per_episode = 0;
  std::optional<int> replay_steps;
  double hindsight_share = 0.75;
  std::optional<double> other_goal_share;
  bool future_goals = true;
  bool relabel_penalties = true;
  std::optional<int> return_steps;
  double window_share = 0.75;
  double penalty_weight = 0.25;

  bool scaled_inputs = true;
  bool running_normalization = false;
  bool own_view = true;
  std::optional<int> place_cells;
  bool relative_subgoals = true;
  bool paper_subgoal = false;
  std::optional<int> middle_horizon;
  std::optional<int> top_horizon;

  std::optional<double> action_noise;
  std::optional<double> subgoal_noise;
  std::optional<double> random_actions;

  static Settings of(Preset preset);

  // With each option that is left open here taken from `defaults`.
  Settings or_else(const Settings& defaults) const;

  void declare(OptionTable& table);
  // Those that any stack of actors and critics has.
  void declare_networks(OptionTable& table);
};

}  // namespace hindsight::hac

#pragma once

#include <hindsight/common/options/options.h>

namespace hindsight::hac::hiro {

// What the upper level is paid for a primitive step: −1 until the goal is reached, as in HAC, or
// minus the distance to the goal, which HIRO was designed for.
enum class Reward { kSparse, kDense };

// HIRO's own options. The defaults are the `fast` preset, which shares those of HAC's aids
// that have nothing to do with hindsight.
struct Settings {
  Reward reward = Reward::kSparse;
  bool correction = true;
  double offset_range = 1;
  bool own_view = true;
  int place_cells = 160;

  int hidden_width = 64;
  int hidden_depth = 2;
  int batch_size = 128;
  double actor_rate = 3e-3;
  double critic_rate = 3e-3;
  double gamma = 0.95;
  double tau = 0.1;
  double action_penalty = 0.01;
  double actor_averaging = 0.05;

  double updates_per_step = 0.1;
  double lower_updates = 2.5;
  int replay_steps = 1 << 18;

  double action_noise = 0.2;
  double subgoal_noise = 0.2;
  double random_actions = 0.2;

  // kPaper has the settings of Nachum et al. 2018.
  static Settings of(Preset preset);

  void declare(OptionTable& table);
};

}  // namespace hindsight::hac::hiro

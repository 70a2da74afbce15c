#pragma once

#include <cstdint>
#include <optional>

#include <hindsight/common/options/option.h>
#include <hindsight/common/options/options.h>
#include <hindsight/hierq/task.h>

namespace hindsight::hierq {

// The defaults are the fast preset's. An agent derives those left empty from its task.
struct Settings {
  bool replay = true;
  bool price_by_steps = true;
  bool seek_novelty = true;
  double epsilon = 0.5;
  std::optional<double> gamma;
  std::optional<double> learning_rate;
  std::optional<int> subgoals_kept;
  std::optional<std::int64_t> replay_interval;
  double max_memory = 4;

  static Settings of(Preset preset);

  void declare(OptionTable& table);

  // Validates, and fills in all that is empty but the learning rate, which follows experience.
  Settings resolved(const Task& task, const Options& options) const;
};

// The least H with which `levels` levels span a quarter of the step limit, or 25 steps of a short
// one.
int default_horizon(const Task& task, int levels);

// The bytes that training needs under resolved settings, less what a replay's choices take: only
// the replay itself finds that out.
double estimate_memory(const Task& task, int levels, const Settings& settings);

}  // namespace hindsight::hierq

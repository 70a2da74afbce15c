#pragma once

#include <cstdint>
#include <optional>

#include <hindsight/common/hierarchy/transition.h>
#include <hindsight/common/options/option.h>
#include <hindsight/common/task/environment.h>

namespace hindsight {

// Whole numbers up to here pass through a double unchanged.
inline constexpr std::int64_t kMaxCount = 1'000'000'000'000'000;
inline constexpr int kMaxThreads = 4096;
// Leaves the number of levels to the learner. Options spell it "auto".
inline constexpr int kAutoLevels = 0;

// kPaper follows Levy et al. 2019; kFast is the same code with other settings.
enum class Preset { kFast, kPaper };

// The options that both learners share. An agent derives those left empty from its task.
struct Options {
  int levels = kAutoLevels;
  std::optional<int> horizon;
  Preset preset = Preset::kFast;
  std::int64_t seed = 0;
  std::optional<int> threads;
  std::optional<int> lanes;
  std::optional<double> test_rate;
  bool penalize_noisy_misses = Rules{}.penalize_noisy_misses;
  bool hindsight_actions = Rules{}.hindsight_actions;
  bool hindsight_goals = Rules{}.hindsight_goals;
  std::optional<int> validation_episodes;
  std::optional<std::int64_t> validation_interval;

  void declare(OptionTable& table);

  // Validates, and fills in all that is still empty but the horizon, which is the learner's. A
  // learner that has not chosen the levels by then gets three.
  Options resolved(const TaskTerms& task) const;

  Rules rules() const;
};

// When training stops. What is left empty comes from the task.
struct Budget {
  std::optional<std::int64_t> max_steps;
  double max_seconds = kNever;
  std::optional<double> target_success;  // kNever trains to the end of the budget
  std::optional<double> target_path_ratio;

  void declare(OptionTable& table);

  // With what is empty taken from `other`. A bound on paths belongs to the target that it came
  // with.
  Budget or_else(const Budget& other) const;
  // Validates, and fills in all that is empty.
  Budget resolved(const TaskTerms& task) const;
};

}  // namespace hindsight

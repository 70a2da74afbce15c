#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <hindsight/app/plan/catalogue.h>
#include <hindsight/app/plan/experience.h>
#include <hindsight/app/plan/learners.h>
#include <hindsight/app/plan/run_request.h>
#include <hindsight/common/options/options.h>

namespace hindsight::app {

// In a fingerprint, before the name of an attachment.
inline constexpr std::string_view kChecksumOf = "the checksum of ";

// A request that was checked: its task is loaded, and each option is in its field. The preset comes
// first, then the values that were given. An option that does not apply is an InputError.
class RunPlan {
 public:
  // With no task, to tell the defaults.
  RunPlan() = default;
  explicit RunPlan(const RunRequest& asked);
  RunPlan(const RunPlan&) = delete;
  RunPlan& operator=(const RunPlan&) = delete;

  // The options that every run has.
  void declare(OptionTable& table);

  const LoadedTask& task() const { return task_; }
  const TaskTerms& terms() const;
  // Every option that applies, the task's name first, in the order of config.toml.
  const OptionTable& table() const { return table_; }
  const Options& options() const { return options_; }
  const std::string& learner() const { return learner_name_; }
  std::optional<double> save_seconds() const { return save_seconds_; }
  const Budget& budget() const { return budget_; }
  // The options that were given, not left to a default.
  const RunRequest& chosen() const { return chosen_; }

  // Afterwards table() holds what the agent derived, except that `threads` stays as it was given.
  NewAgent make_agent();
  // Sets the budget or save_seconds. What is left out of the budget is as the run was asked for,
  // whatever earlier calls set, and "auto" is the default in the agent's `terms`.
  void change(const TextOptions& options, const TaskTerms& terms);
  // Makes the present budget the one that the run was asked for.
  void keep_changes();

  // Runs a policy file of this learner on task(), or on `other`.
  Evaluation evaluate(const std::filesystem::path& policy, const EvaluationRequest& request,
                      const AnyTask* other = nullptr) const;

  // The task's options, and a checksum of each of its files.
  TextOptions fingerprint() const;
  // The same, and all other options that decide what is learned. Two runs with the same identity
  // have the same weights at the same step.
  TextOptions identity() const;

 private:
  void choose_task(const RunRequest& asked);
  void choose_learner(const RunRequest& asked);
  void assign(const Assignment& assignment) const;
  void note_choices(const RunRequest& asked);
  void refuse_if_foreign(const std::string& key) const;

  RunRequest chosen_;
  std::string task_name_;
  const TaskEntry* entry_ = nullptr;  // null for the caller's own task, or a host's
  Options options_;
  Budget budget_;
  std::string learner_name_ = "auto";
  std::optional<double> save_seconds_;
  Experience experience_;
  // What change() starts from.
  Budget own_budget_;
  RunRequest own_choices_;
  std::size_t task_options_ = 0;  // which come first in the table
  std::unique_ptr<TaskSource> source_;
  std::unique_ptr<LearnerSource> learner_;
  OptionTable table_;
  LoadedTask task_;
};

// Whether an option has no bearing on what is learned by a given step. A log may move.
bool may_change(std::string_view key);

}  // namespace hindsight::app

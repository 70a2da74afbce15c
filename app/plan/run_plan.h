#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <hindsight/app/plan/catalogue.h>
#include <hindsight/app/plan/learners.h>
#include <hindsight/app/plan/run_request.h>
#include <hindsight/common/options/options.h>

namespace hindsight::app {

// The options of a run that are neither its task's nor its agent's.
struct RunOptions {
  std::string learner = "auto";
  std::optional<double> save_seconds;

  void declare(OptionTable& table);
};

// A request that was checked: its task is loaded, and each option is in its field. The preset comes
// first, then the values that were given. An option that does not apply is an InputError.
class RunPlan {
 public:
  explicit RunPlan(const RunRequest& asked);
  RunPlan(const RunPlan&) = delete;
  RunPlan& operator=(const RunPlan&) = delete;

  const LoadedTask& task() const { return task_; }
  const TaskTerms& terms() const;
  // Every option that applies, the task's name first, in the order of config.toml.
  const OptionTable& table() const { return table_; }
  const Options& options() const { return options_; }
  const RunOptions& run_options() const { return run_options_; }
  const Budget& budget() const { return budget_; }
  // The options that were given, not left to a default.
  const RunRequest& chosen() const { return chosen_; }

  // Afterwards table() holds what the agent derived, except that `threads` stays as it was given.
  NewAgent make_agent();
  // Changes options for which may_change() holds; "auto" stands for the default in an agent's
  // terms.
  void change(const TextOptions& options, const TaskTerms& terms);

  // Runs a policy file of this learner on task(), or on `other`.
  Evaluation evaluate(const std::filesystem::path& policy, const EvaluationRequest& request,
                      const AnyTask* other = nullptr) const;

  // A line "name = value" for each option and attachment that decides what is learned. Two runs
  // with the same lines have the same weights at the same step.
  std::string identity() const;

 private:
  void choose_task(const RunRequest& asked);
  void choose_learner(const RunRequest& asked);
  void assign(const Assignment& assignment) const;
  void note_choices(const RunRequest& asked);
  void refuse_if_foreign(const std::string& key) const;

  RunRequest chosen_;
  std::string task_name_;
  const TaskEntry* entry_ = nullptr;  // null for the caller's own task
  Options options_;
  Budget budget_;
  RunOptions run_options_;
  std::unique_ptr<TaskSource> source_;
  std::unique_ptr<LearnerSource> learner_;
  OptionTable table_;
  LoadedTask task_;
};

// Whether an option has no bearing on what is learned by a given step.
bool may_change(std::string_view key);

// Such as "gamma is 0.9, but was 0.98", for the first name with different values in two texts of
// lines "name = value". Empty if there is none.
std::string first_difference(std::string_view now, std::string_view before);

}  // namespace hindsight::app

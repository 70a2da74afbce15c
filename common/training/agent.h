#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <hindsight/common/options/options.h>
#include <hindsight/common/support/archive.h>
#include <hindsight/common/training/evaluation.h>
#include <hindsight/common/training/progress.h>
#include <hindsight/common/training/validation.h>

namespace hindsight {

// What hac::Agent and hierq::Agent have in common: the one training loop.
class Agent {
 public:
  Agent(const Agent&) = delete;
  Agent& operator=(const Agent&) = delete;
  virtual ~Agent() = default;

  // Trains until the target is met or the budget spent. Calling again goes on exactly as if there
  // had been no stop. Throws DivergenceError if the values stop being finite.
  Summary train(const Budget& budget = {});
  Summary train(const Budget& budget, Monitor& monitor);

  // Plays the policy that the run gives: its best validated one, or the latest if none succeeded.
  Evaluation evaluate(const EvaluationRequest& request = {}) { return engine().evaluate(request); }

  // The top level's latest estimate for each state, on its way to `goal`.
  std::vector<float> values(std::span<const Vector> states, const Vector& goal) {
    return engine().values(states, goal);
  }

  // All that acting as in evaluate() needs. The same training gives the same bytes.
  void save_policy(const std::filesystem::path& path) { engine().save_policy(path); }

  // All that training on from the latest weights needs, and the best policy too. Load into a new
  // agent with the same task and options.
  void save_checkpoint(const std::filesystem::path& path);
  void load_checkpoint(const std::filesystem::path& path);
  // The same, for a caller that keeps entries of its own in the file.
  void serialize(const Archive& archive);

  const TaskTerms& terms() const { return terms_; }
  // With nothing left to derive.
  const Options& options() const { return options_; }
  const std::vector<Progress>& history() const { return history_; }
  Summary summary();

  // The part that knows the learner's types; see Session.
  class Engine {
   public:
    virtual ~Engine() = default;

    // Trains to the first point at or after `steps` where a pause is allowed. A learner with long
    // work to do may pause sooner. Once `overdue`, an episode that allows no pause is truncated.
    virtual void advance(std::int64_t steps, const std::function<bool()>& overdue) = 0;
    virtual Counters counters() const = 0;
    // Empty unless the learner has something to say; see StoppingLearner and DiagnosingLearner.
    virtual std::string why_stopped() const = 0;
    virtual std::string diagnosis() const = 0;
    // What is known of an offline learner, in place of a success rate.
    virtual void add_findings(Summary& /*summary*/) {}
    // Hears of each scheduled validation that the run goes on from.
    virtual void on_validation(double /*success_rate*/) {}
    // Says so if the policy comes from another stack than the options name.
    virtual void name_stack(Summary& /*summary*/) {}
    // Reports on the time since the last call.
    virtual LevelProgress take_progress(int level) = 0;
    // The run gives the policy that was last kept, except at a step where the latest is preferred.
    virtual void keep_latest() = 0;
    virtual void prefer_latest() = 0;
    virtual std::int64_t policy_steps() const = 0;
    virtual Evaluation evaluate(const EvaluationRequest& request) = 0;
    virtual Evaluation evaluate_latest(const EvaluationRequest& request) = 0;
    virtual std::vector<float> values(std::span<const Vector> states, const Vector& goal) = 0;
    virtual void save_policy(const std::filesystem::path& path) = 0;
    virtual void serialize(const Archive& archive) = 0;
  };

 protected:
  Agent() = default;

  // Called once by the derived constructor, with resolved options and the time that it took to
  // measure the task.
  void start(TaskTerms terms, const Options& options, double seconds = 0);

  virtual Engine& engine() = 0;

 private:
  struct Call;
  using Play = Evaluation (Engine::*)(const EvaluationRequest&);

  // What the last validation found. Checkpoints store these bytes.
  struct Validation {
    std::int64_t steps = -1;
    Target target;
    std::int64_t passed = 0;
  };

  Summary train_offline(const Call& call);
  // False if a validation was cut short.
  bool train_until_done(const Call& call);
  void train_briefly(const Call& call, std::int64_t until);
  // False if cut short.
  bool validate(const Call& call, bool scheduled);
  void record(const Evaluation& evaluation, double success_rate);
  void play_off(const Call& call);
  Evaluation play(Play policy, EvaluationRequest request, const Call& call, double deadline);
  int test_episodes() const;
  double seconds_for_test(const Budget& budget) const;
  double validation_deadline(const Call& call) const;
  bool is_validated(const Target& target);
  void load_format_1(const Archive& archive);

  TaskTerms terms_;
  Options options_;
  std::vector<Progress> history_;
  ValidationSchedule schedule_;
  Validation last_validation_;
  bool validation_is_loaded_ = false;
  double best_score_ = 0;  // of the policy that the engine keeps
  int longest_stall_ = 0;  // of a success, in the last scheduled validation that had any
  std::int64_t eval_steps_ = 0;
  std::int64_t steps_between_pauses_ = 1;
  double train_seconds_ = 0;
  double eval_seconds_ = 0;
};

}  // namespace hindsight

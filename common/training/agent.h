#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <hindsight/common/options/options.h>
#include <hindsight/common/support/archive.h>
#include <hindsight/common/training/evaluation.h>
#include <hindsight/common/training/progress.h>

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

  Evaluation evaluate(const EvaluationRequest& request = {}) { return engine().evaluate(request); }

  // The top level's estimate for each state, on its way to `goal`.
  std::vector<float> values(std::span<const Vector> states, const Vector& goal) {
    return engine().values(states, goal);
  }

  // All that acting needs. The same training gives the same bytes.
  void save_policy(const std::filesystem::path& path) { engine().save_policy(path); }

  // All that training on needs. Load into a new agent with the same task and options.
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
    struct Counters {
      std::int64_t steps = 0;
      std::int64_t episodes = 0;  // finished
      std::int64_t unstable_episodes = 0;
    };

    virtual ~Engine() = default;

    // Trains to the first point at or after `steps` where a pause is allowed. A learner with long
    // work to do may pause sooner.
    virtual void advance(std::int64_t steps) = 0;
    virtual Counters counters() const = 0;
    // Empty unless the learner has something to say; see StoppingLearner and DiagnosingLearner.
    virtual std::string why_stopped() const = 0;
    virtual std::string diagnosis() const = 0;
    // Reports on the time since the last call.
    virtual LevelProgress take_progress(int level) = 0;
    virtual Evaluation evaluate(const EvaluationRequest& request) = 0;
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
  void train_briefly(std::int64_t until);
  // False if interrupted.
  bool validate(const Target& target, Monitor& monitor);
  Evaluation timed_evaluation(EvaluationRequest request, Monitor& monitor);
  bool validated_now();
  bool solved(const Target& target);

  TaskTerms terms_;
  Options options_;
  std::vector<Progress> history_;
  std::int64_t last_scheduled_validation_ = 0;
  std::int64_t steps_between_pauses_ = 1;
  double train_seconds_ = 0;
  double eval_seconds_ = 0;
};

}  // namespace hindsight

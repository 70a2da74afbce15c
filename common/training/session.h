#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <hindsight/common/support/error.h>
#include <hindsight/common/training/agent.h>
#include <hindsight/common/training/collector.h>
#include <hindsight/common/training/evaluator.h>

namespace hindsight {

// A learner, the collector that feeds it, and the best of its policies so far.
template <Learner L>
class Session : public Agent::Engine {
 public:
  using Space = typename L::Space;
  using Point = typename Space::Point;
  using Policy = decltype(std::declval<L&>().policy());

  // `options` are resolved. The learner is made as L(workers, arguments...). `steps_spent` on
  // measuring the task count as training.
  template <class... Arguments>
  Session(const TaskOf<Point>& task, const Options& options, std::int64_t steps_spent,
          Arguments&&... arguments)
      : task_(task),
        workers_(*options.threads),
        learner_(workers_, std::forward<Arguments>(arguments)...),
        collector_(learner_, task, options, workers_, steps_spent),
        evaluator_(learner_, task, workers_) {}

  L& learner() { return learner_; }

  // The policy that the run gives: the one that was kept, or else the latest.
  Policy policy() {
    if (Policy* earlier = earlier_policy()) return *earlier;
    return learner_.policy();
  }

  void advance(std::int64_t steps, const std::function<bool()>& overdue) override {
    while ((counters().steps < steps && why_stopped().empty()) || !may_pause()) {
      while (!learner_.prepare()) {
        if (may_pause()) return;
      }
      const bool truncate = !task_.repeatable && overdue();
      collector_.tick(truncate);
      if (truncate) return;
    }
  }

  Counters counters() const override { return collector_.counters(); }
  std::string why_stopped() const override { return learner_.why_stopped(); }
  std::string diagnosis() const override { return learner_.diagnosis(); }

  LevelProgress take_progress(int level) override {
    LevelProgress progress = collector_.take_progress(level);
    learner_.take_progress(level, progress);
    return progress;
  }

  void keep_latest() override {
    kept_.emplace(learner_.policy());
    kept_at_ = counters().steps;
  }

  void prefer_latest() override { latest_preferred_at_ = counters().steps; }

  std::int64_t policy_steps() const override {
    return kept_ && latest_preferred_at_ != counters().steps ? kept_at_ : counters().steps;
  }

  Evaluation evaluate_latest(const EvaluationRequest& request) override {
    return evaluator_.run(request);
  }

  Evaluation evaluate(const EvaluationRequest& request) override {
    Policy* earlier = earlier_policy();
    if (earlier == nullptr) return evaluate_latest(request);
    CheckedPolicy checked{earlier, &learner_};
    return Evaluator<CheckedPolicy>(checked, task_, workers_).run(request);
  }

  std::vector<float> values(std::span<const Vector> states, const Vector& goal) override {
    std::vector<float> result;
    result.reserve(states.size());
    for (const Vector& state : states) result.push_back(learner_.value(state, goal));
    return result;
  }

  void save_policy(const std::filesystem::path& path) override {
    // Saving refuses weights that are not finite, which no checkpoint may have either.
    if (earlier_policy() != nullptr) learner_.policy().save(Archive::create("policy"));
    policy().save(path);
  }

  void serialize(const Archive& archive) override {
    learner_.serialize(archive.group("learner"));
    collector_.serialize(archive);
    if (archive.version() > 1) serialize_kept(archive.group("kept"));
  }

 private:
  // A policy from a checkpoint, whose actions must fit the task before the environment gets them.
  struct CheckedPolicy {
    using Space = typename Policy::Space;

    Policy* policy;
    const L* learner;

    const Space& space() const { return policy->space(); }
    Hierarchy hierarchy() const { return policy->hierarchy(); }
    Valuation valuation(int level) const { return policy->valuation(level); }

    void act(int level, std::span<const Decision<Point>> decisions) {
      policy->act(level, decisions);
      for (const Decision<Point>& decision : decisions) {
        if (level > 0 || learner->is_action(*decision.choice)) continue;
        throw InputError("the actions of the checkpoint's policy do not fit the task");
      }
    }
  };

  bool may_pause() { return task_.repeatable || !collector_.in_episode(); }

  // Null where the run gives its latest policy.
  Policy* earlier_policy() {
    return kept_ && policy_steps() < counters().steps ? &*kept_ : nullptr;
  }

  // A policy that the learner still has is not stored twice.
  void serialize_kept(const Archive& archive) {
    archive.value("at", kept_at_);
    archive.value("latest_preferred_at", latest_preferred_at_);
    if (!archive.loading()) {
      if (kept_ && kept_at_ < counters().steps) kept_->save(archive.group("policy"));
      return;
    }
    kept_.reset();
    if (kept_at_ > counters().steps) archive.refuse("its counters are out of range");
    if (kept_at_ == counters().steps) return keep_latest();
    if (kept_at_ < 0) return;
    const Policy& kept = kept_.emplace(Policy::load(archive.group("policy")));
    if (kept.hierarchy().levels != learner_.hierarchy().levels) {
      archive.refuse("its policy has other levels than its learner");
    }
  }

  TaskOf<Point> task_;
  Workers workers_;
  L learner_;
  Collector<L> collector_;
  Evaluator<L> evaluator_;
  std::optional<Policy> kept_;
  std::int64_t kept_at_ = -1;
  std::int64_t latest_preferred_at_ = -1;
};

}  // namespace hindsight

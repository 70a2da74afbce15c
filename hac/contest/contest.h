#pragma once

#include <array>
#include <memory>

#include <hindsight/common/training/session.h>
#include <hindsight/hac/contest/turns.h>
#include <hindsight/hac/stack/stack.h>

namespace hindsight::hac {

// Trains the planned stack and, if the plan allows a rival and that stack stalls, a second one in
// turns with it. The run gives the best policy of either.
class Contest final : public hindsight::Agent::Engine {
 public:
  Contest(const MeasuredTask& measured, const Plan& plan);

  Session<Stack>& first() { return *sessions_[0]; }
  // The one whose policy the run gives.
  Session<Stack>& winner() { return *sessions_[winner_index()]; }

  void advance(std::int64_t steps, const std::function<bool()>& overdue) override;
  void on_validation(double success_rate) override;
  Counters counters() const override;
  std::string why_stopped() const override;
  std::string diagnosis() const override { return sessions_[winner_index()]->diagnosis(); }
  void add_findings(Summary& summary) override { first().add_findings(summary); }
  void name_stack(Summary& summary) override;
  LevelProgress take_progress(int level) override;

  void keep_latest() override;
  void prefer_latest() override;
  std::int64_t policy_steps() const override;
  Evaluation evaluate(const EvaluationRequest& request) override {
    return winner().evaluate(request);
  }
  Evaluation evaluate_latest(const EvaluationRequest& request) override {
    return active().evaluate_latest(request);
  }
  std::vector<float> values(std::span<const Vector> states, const Vector& goal) override {
    return winner().values(states, goal);
  }
  void save_policy(const std::filesystem::path& path) override { winner().save_policy(path); }
  void serialize(const Archive& archive) override;

 private:
  // Checkpoints store these bytes. Steps are those of both stacks.
  struct Kept {
    std::int64_t by = 0;
    std::int64_t at = -1;
    std::int64_t latest_preferred_at = -1;
  };

  Session<Stack>& active() const { return *sessions_[turns_.active()]; }
  bool gives_latest() const;
  int winner_index() const;
  bool other_may_go_on() const;
  // Seats the rival first, if its turn has come.
  void take(const Turns& turns);
  void serialize_rival(const Archive& archive);

  Task task_;
  bool open_;  // to a rival
  std::array<std::unique_ptr<Session<Stack>>, 2> sessions_;
  Turns turns_;
  Kept kept_;
};

}  // namespace hindsight::hac

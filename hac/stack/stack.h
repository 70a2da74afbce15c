#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <hindsight/hac/plan/plan.h>
#include <hindsight/hac/policy.h>
#include <hindsight/hac/stack/diagnosis.h>
#include <hindsight/hac/stack/schedule.h>

namespace hindsight::hac {

// The learner for any plan: a chooser at each level, one store of steps, and a schedule of
// updates. Whatever hands it records fills the store.
class Stack : public StackOf<Chooser> {
 public:
  using Space = hac::Space;

  Stack(Workers& workers, Plan plan);
  ~Stack() { choosers_.clear(); }  // before their seats

  const Plan& plan() const { return plan_; }
  const Space& space() const { return plan_.space; }
  const Hierarchy& hierarchy() const { return plan_.space.hierarchy; }
  Valuation valuation(int level) const { return plan_.space.levels[level].valuation; }

  void act(int level, std::span<const Decision<Vector>> decisions);
  bool is_action(const Vector& action) const { return space().is_action(action); }
  void record(int lane, const Record<Vector>& record);
  void end_episode(int lane, Ending ending);
  void learn();

  // Fills a lane's store from episodes that the stack did not play, and tells a table of their
  // moves. The lane must be between episodes. They earn no updates.
  void witness(int lane, std::span<const PastEpisode> episodes);
  // One update of each network, outside the schedule.
  void study();
  // Makes prepare() study this many more times.
  void owe_studies(int count) { owed_ += count; }
  std::span<const Replay> replays() const { return replays_; }
  // Studies the plan's lessons a little; true once that is done.
  bool prepare();

  void take_progress(int level, LevelProgress& progress);
  std::string diagnosis() const { return diagnosis_.text(StackOf::diagnosis()); }
  float value(const Vector& state, const Vector& goal);
  Policy policy() const;
  void serialize(const Archive& archive);

 private:
  void notice_holding(const Record<Vector>& record);

  int lanes() const { return *plan_.options.lanes; }
  void store(int lane, const Record<Vector>& record);
  void store(int lane, std::span<const PastEpisode> episodes);

  Workers* workers_;
  Plan plan_;
  std::vector<Replay> replays_;  // of each lane, then of the log
  Schedule schedule_;
  Diagnosis diagnosis_;
  int owed_;                      // studies, of a log's steps or another stack's
  std::vector<int> updated_;      // the levels that learn from replay, from the top down
  std::optional<Policy> frozen_;  // acts outside training, until the next step
};

}  // namespace hindsight::hac

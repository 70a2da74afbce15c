#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <hindsight/common/support/parallel.h>
#include <hindsight/hierq/dense/choices.h>
#include <hindsight/hierq/dense/sweep.h>
#include <hindsight/hierq/settings.h>

namespace hindsight::hierq {

// One level's share of a replay.
struct LevelBackups {
  LevelBackups(const Experience& experience, const Settings& settings, const Hierarchy& hierarchy,
               int level);

  Backups backups;
  int depth;  // the farthest that the level is ever from a goal of its own
};

// One pass over all experience, from level 0 up, since each level prices the subgoals of the next.
// It starts from the pessimistic values and keeps only the choices that they lead to. So no table
// of states² values is ever held, and nothing stale survives a penalty.
class Replay {
 public:
  struct Result {
    std::shared_ptr<Choices> choices;
    std::vector<float> probe_worths;  // of one goal, from each state
  };

  // The arguments must outlive the replay, and `experience` must not grow meanwhile.
  Replay(Experience& experience, const Settings& settings, const Hierarchy& hierarchy,
         Workers& workers, int probe);

  // Works for some milliseconds. True once every level is done.
  bool advance();

  std::vector<Result>& results() { return results_; }

 private:
  void begin_level(int level);
  std::span<const int> batch(int index) const;
  void keep(int batch_index, const Sweeper& sweeper);

  Experience& experience_;
  const Settings& settings_;
  const Hierarchy& hierarchy_;
  Workers& workers_;
  int probe_;
  Predecessors predecessors_;
  std::vector<int> goals_;
  std::vector<Sweeper> sweepers_;  // one for each batch that is solved side by side
  std::vector<Result> results_;

  // Of the level under way.
  std::unique_ptr<LevelBackups> level_;
  int next_batch_ = 0;
  // For each goal, the states and subgoals of the level above that take their price from it.
  std::vector<std::vector<std::pair<int, Subgoals::Entry*>>> priced_by_;
};

}  // namespace hindsight::hierq

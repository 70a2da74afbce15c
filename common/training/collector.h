#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <hindsight/common/hierarchy/trail.h>
#include <hindsight/common/options/options.h>
#include <hindsight/common/training/learner.h>
#include <hindsight/common/training/rollout.h>

namespace hindsight {

// Plays training episodes in a task's lanes, and tells a learner of all that happens in them.
template <Learner L>
class Collector {
 public:
  using Space = typename L::Space;
  using Point = typename Space::Point;

  // `learner` and `workers` must outlive the collector.
  Collector(L& learner, const TaskOf<Point>& task, const Options& options, Workers& workers,
            std::int64_t steps_spent)
      : learner_(learner),
        seed_(options.seed),
        step_limit_(task.step_limit),
        repeatable_(task.repeatable),
        rollout_(task, learner.hierarchy(), *options.lanes, workers),
        episodes_(*options.lanes),
        tallies_(options.levels),
        counters_{.steps = steps_spent} {
    rollout_.explore(seed_, *options.test_rate);
    // Where steps are dear, the learner works while the world does, and so is one step behind.
    if (task.costly) meanwhile_ = [&learner] { learner.learn(); };
  }

  const Counters& counters() const { return counters_; }
  bool in_episode() const { return rollout_.any_running(); }

  // A step in every lane, and the updates that are due. With `truncate`, it is the last of each
  // episode.
  void tick(bool truncate) {
    if (repeatable_) return play(truncate);
    // Training can then pause only while no episode is under way. So copies play in rounds as long
    // as the step limit, whose end cuts off the episodes that began later in the round.
    if (!in_episode()) ticks_in_round_ = 0;
    try {
      play(++ticks_in_round_ == step_limit_ || truncate);
    } catch (...) {
      abandon_episodes();
      throw;
    }
  }

  // How a level's subgoals fared since the last call.
  LevelProgress take_progress(int level) {
    const Tally tally = std::exchange(tallies_[level], {});
    LevelProgress progress;
    if (tally.subgoals > 0) progress.subgoals_reached = tally.reached / tally.subgoals;
    if (tally.tests > 0) progress.tests_failed = tally.failed / tally.tests;
    return progress;
  }

  void serialize(const Archive& archive) {
    archive.value("counters", counters_);
    archive.value("episodes_begun", episodes_begun_);
    for (const std::int64_t count :
         {counters_.steps, counters_.episodes, counters_.unstable_episodes, episodes_begun_}) {
      if (count < 0 || count > kMaxCount) archive.refuse("its counters are out of range");
    }
    archive.array("tallies", std::span(tallies_));
    for (int lane = 0; lane < rollout_.size(); ++lane) {
      serialize_lane(archive.group("lane", lane), lane);
    }
  }

 private:
  static constexpr int kMostSlotsAhead = 10'000;

  struct Episode {
    std::int64_t number = 0;
    Trail<Point> trail;
  };

  // Of the subgoals whose pursuit was not interrupted.
  struct Tally {
    double subgoals = 0;
    double reached = 0;
    double tests = 0;
    double failed = 0;
  };

  void play(bool truncate) {
    for (int lane = 0; lane < rollout_.size(); ++lane) {
      if (!rollout_[lane].running()) begin(lane, episodes_begun_++);
      rollout_[lane].truncating = truncate;
    }
    rollout_.tick(
        learner_, [this](int lane, const Record<Point>& record) { feed(lane, record); },
        [this](int lane) { finish(lane); }, meanwhile_);
    counters_.steps += rollout_.size();
    if (!meanwhile_) learner_.learn();
  }

  void abandon_episodes() {
    for (int lane = 0; lane < rollout_.size(); ++lane) {
      if (!rollout_[lane].running()) continue;
      rollout_[lane].ending = Ending::kUnstable;
      finish(lane);
    }
  }

  void begin(int lane, std::int64_t number) {
    const std::uint64_t seed = Random(seed_, Purpose::kTrainingEpisodes, number).bits();
    rollout_[lane].begin({seed, number, /*training=*/true, lane});
    episodes_[lane].number = number;
    episodes_[lane].trail.begin(rollout_[lane].state);
  }

  void feed(int lane, const Record<Point>& record) {
    learner_.record(lane, record);
    if (record.level == 0) {
      Trail<Point>& trail = episodes_[lane].trail;
      trail.add(record.proposed, record.next_state);
      trail.reserve(std::min(step_limit_, kMostSlotsAhead));
      feed_windows(trail, record);
    } else if (record.result != Result::kInterrupted) {
      Tally& tally = tallies_[record.level];
      tally.subgoals += 1;
      tally.reached += record.result == Result::kReached;
      tally.tests += record.tested;
      tally.failed += record.tested && record.result == Result::kMissed;
    }
  }

  void feed_windows(const Trail<Point>& trail, const Record<Point>& step) {
    const Hierarchy hierarchy = learner_.hierarchy();
    std::size_t length = 1;
    for (int level = 1; level < hierarchy.levels; ++level) {
      length = std::min<std::size_t>(length * hierarchy.horizon, kMaxStepLimit);
      learner_.record_window(level, trail.window(length), step);
    }
  }

  void finish(int lane) {
    const Ending ending = rollout_[lane].ending;
    ++counters_.episodes;
    if (ending == Ending::kUnstable) ++counters_.unstable_episodes;
    learner_.end_episode(lane, ending);
  }

  // An episode under way is stored as its number and actions, and restored by playing them
  // again. So no environment needs a way to save itself.
  void serialize_lane(const Archive& archive, int index) {
    Lane<Space>& lane = rollout_[index];
    Episode& episode = episodes_[index];
    archive.value("noise", lane.noise);
    archive.value("tests", lane.tests);
    int steps = lane.running() ? lane.steps : 0;
    archive.value("steps", steps);
    if (steps <= 0) {
      if (archive.loading()) lane.ending = Ending::kTimeLimit;
      return;
    }

    archive.value("episode", episode.number);
    std::vector<typename decltype(elements(lane.state))::value_type> actions;
    if (!archive.loading()) {
      for (Point action : episode.trail.actions()) {
        for (const auto element : elements(action)) actions.push_back(element);
      }
    }
    archive.vector("actions", actions);
    if (archive.loading()) replay(archive, index, steps, std::span(actions));
    Vector state = to_vector(lane.state);
    archive.vector("state", state);
    if (state != to_vector(lane.state)) {
      archive.refuse("its episode plays out differently now; the task has changed");
    }
    lane.stack.serialize(archive.group("stack"), learner_.space(), lane.state, steps);
  }

  template <class Element>
  void replay(const Archive& archive, int index, int steps, std::span<Element> actions) {
    if (steps >= step_limit_) archive.refuse("its episode is past the task's step limit");
    if (actions.empty() || actions.size() % steps != 0) archive.refuse("actions are missing");
    const std::size_t size = actions.size() / steps;
    Lane<Space>& lane = rollout_[index];
    begin(index, episodes_[index].number);
    Point action{};
    if constexpr (std::is_same_v<Point, Vector>) action.resize(size);
    for (; lane.steps < steps; ++lane.steps) {
      std::copy_n(&actions[lane.steps * size], elements(action).size(), elements(action).begin());
      if (!learner_.is_action(action)) archive.refuse("its actions do not fit the task");
      lane.environment->step(action, lane.state);
      lane.follow_goal(learner_.space());
      episodes_[index].trail.add(action, lane.state);
    }
  }

  L& learner_;
  std::uint64_t seed_;
  int step_limit_;
  bool repeatable_;
  int ticks_in_round_ = 0;
  Rollout<Space> rollout_;
  std::function<void()> meanwhile_;
  std::vector<Episode> episodes_;  // of each lane
  std::vector<Tally> tallies_;     // of each level
  Counters counters_;
  std::int64_t episodes_begun_ = 0;
};

}  // namespace hindsight

#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <hindsight/common/hierarchy/trail.h>
#include <hindsight/common/training/agent.h>
#include <hindsight/common/training/evaluator.h>
#include <hindsight/common/training/rollout.h>

namespace hindsight {

// A learner chooses actions, which goals to learn about, and when. It owns no loop.
template <class L, class Point = typename L::Space::Point>
concept Learner = Chooser<L> &&
    requires(L& learner, int index, const Record<Point>& record, const Trail<Point>& trail,
             LevelProgress& progress, const Vector& vector, const Archive& archive,
             const std::filesystem::path& path) {
  { learner.valuation(index) } -> std::convertible_to<Valuation>;
  // Whether an action from a checkpoint is fit to hand to the environment.
  { learner.is_action(record.proposed) } -> std::same_as<bool>;
  // Each finished attempt of a lane, lowest level first.
  learner.record(index, record);
  // After a lane's last records. An unstable episode ends without closing its segments.
  learner.end_episode(index, trail, Ending{});
  // After each tick.
  learner.learn();
  // Fills in a level's Q range and losses since the last call.
  learner.take_progress(index, progress);
  // The top level's value of a state and a goal.
  { learner.value(vector, vector) } -> std::convertible_to<float>;
  learner.save_policy(path);
  learner.serialize(archive);
};

// HierQ's schedule: after each primitive step, every level i > 0 hears of the last H^i states,
// oldest first. From each of them, the step's next state is a hindsight action.
template <class L, class Point = typename L::Space::Point>
concept WindowLearner = requires(L& learner, int level, std::span<const Point> window,
                                 const Record<Point>& step) {
  learner.record_window(level, window, step);
};

// Work before a tick that is too long to go without a pause: prepare() does a slice of it, and is
// called until it returns true. The learner must act as it did before until then.
template <class L>
concept SlicedLearner = requires(L& learner) {
  { learner.prepare() } -> std::same_as<bool>;
};

// One that may be unable to go on, such as when it outgrows its memory. It is asked before each
// tick; a text ends training, and becomes the summary's message.
template <class L>
concept StoppingLearner = requires(const L& learner) {
  { learner.why_stopped() } -> std::same_as<std::string>;
};

// One that may know why a run ended unsolved. That text becomes the summary's message.
template <class L>
concept DiagnosingLearner = requires(const L& learner) {
  { learner.diagnosis() } -> std::same_as<std::string>;
};

// Feeds a learner from a task's lanes, and keeps all that must be saved to go on exactly.
template <Learner L>
class Session final : public Agent::Engine {
 public:
  using Space = typename L::Space;
  using Point = typename Space::Point;

  // `options` are resolved. The learner is made as L(workers, arguments...). `steps_spent` on
  // measuring the task count as training.
  template <class... Arguments>
  Session(const TaskOf<Point>& task, const Options& options, std::int64_t steps_spent,
          Arguments&&... arguments)
      : seed_(options.seed),
        repeatable_(task.repeatable),
        step_limit_(task.step_limit),
        workers_(*options.threads),
        learner_(workers_, std::forward<Arguments>(arguments)...),
        rollout_(task, learner_.hierarchy(), *options.lanes, workers_),
        evaluator_(learner_, task, workers_),
        episodes_(*options.lanes),
        tallies_(options.levels),
        counters_{.steps = steps_spent} {
    rollout_.explore(seed_, *options.test_rate);
  }

  L& learner() { return learner_; }

  void advance(std::int64_t steps) override {
    while ((counters_.steps < steps && why_stopped().empty()) ||
           (!repeatable_ && rollout_[0].running())) {
      if constexpr (SlicedLearner<L>) {
        while (!learner_.prepare()) {
          if (repeatable_ || !rollout_[0].running()) return;
        }
      }
      for (int lane = 0; lane < rollout_.size(); ++lane) {
        if (!rollout_[lane].running()) begin(lane, episodes_begun_++);
      }
      rollout_.tick(
          learner_, [this](int lane, const Record<Point>& record) { feed(lane, record); },
          [this](int lane) { finish(lane); });
      counters_.steps += rollout_.size();
      learner_.learn();
    }
  }

  Counters counters() const override { return counters_; }

  std::string why_stopped() const override {
    if constexpr (StoppingLearner<L>) return learner_.why_stopped();
    return "";
  }

  std::string diagnosis() const override {
    if constexpr (DiagnosingLearner<L>) return learner_.diagnosis();
    return "";
  }

  LevelProgress take_progress(int level) override {
    const Tally tally = std::exchange(tallies_[level], {});
    LevelProgress progress;
    if (tally.subgoals > 0) progress.subgoals_reached = tally.reached / tally.subgoals;
    if (tally.tests > 0) progress.tests_failed = tally.failed / tally.tests;
    learner_.take_progress(level, progress);
    return progress;
  }

  Evaluation evaluate(const EvaluationRequest& request) override { return evaluator_.run(request); }

  std::vector<float> values(std::span<const Vector> states, const Vector& goal) override {
    std::vector<float> result;
    result.reserve(states.size());
    for (const Vector& state : states) result.push_back(learner_.value(state, goal));
    return result;
  }

  void save_policy(const std::filesystem::path& path) override { learner_.save_policy(path); }

  void serialize(const Archive& archive) override {
    archive.value("counters", counters_);
    archive.value("episodes_begun", episodes_begun_);
    for (const std::int64_t count :
         {counters_.steps, counters_.episodes, counters_.unstable_episodes, episodes_begun_}) {
      if (count < 0 || count > kMaxCount) archive.refuse("its counters are out of range");
    }
    archive.array("tallies", std::span(tallies_));
    learner_.serialize(archive.group("learner"));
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

  void begin(int lane, std::int64_t number) {
    const std::uint64_t seed = Random(seed_, Purpose::kTrainingEpisodes, number).bits();
    rollout_[lane].begin({seed, number, /*training=*/true});
    episodes_[lane].number = number;
    episodes_[lane].trail.begin(rollout_[lane].state);
  }

  void feed(int lane, const Record<Point>& record) {
    learner_.record(lane, record);
    if (record.level == 0) {
      Trail<Point>& trail = episodes_[lane].trail;
      trail.add(record.proposed, record.next_state);
      trail.reserve(std::min(step_limit_, kMostSlotsAhead));
      if constexpr (WindowLearner<L>) feed_windows(trail, record);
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
    learner_.end_episode(lane, episodes_[lane].trail, ending);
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
      episodes_[index].trail.add(action, lane.state);
    }
  }

  std::uint64_t seed_;
  bool repeatable_;
  int step_limit_;
  Workers workers_;
  L learner_;
  Rollout<Space> rollout_;
  Evaluator<L> evaluator_;
  std::vector<Episode> episodes_;  // of each lane
  std::vector<Tally> tallies_;     // of each level
  Counters counters_;
  std::int64_t episodes_begun_ = 0;
};

}  // namespace hindsight

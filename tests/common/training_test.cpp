// The training loop and evaluation, with a learner whose progress is known ahead.
#include <algorithm>
#include <set>
#include <stdexcept>
#include <vector>

#include <gtest/gtest.h>

#include <hindsight/common/training/session.h>

#include "line.h"
#include "support/refused.h"
#include "support/scratch.h"

namespace hindsight {
namespace {

constexpr int kNeverLearns = 1'000'000;

// Always makes the same move.
struct Stepper {
  using Space = test::LineSpace;

  Space line;
  int move = 0;

  const Space& space() const { return line; }
  Hierarchy hierarchy() const { return {line.top + 1, 2, 2}; }
  static Valuation valuation(int /*level*/) { return {0.5F, -2}; }

  void act(int level, std::span<const Decision<int>> decisions) const {
    for (const Decision<int>& decision : decisions) {
      *decision.choice = level == 0 ? move : *decision.state + 3 * move;
    }
  }

  static Stepper load(const Archive& archive) {
    Stepper policy;
    policy.save(archive);
    return policy;
  }
  void save(const Archive& archive) { archive.value("policy", *this); }
  static void save(const std::filesystem::path& /*path*/) {}
};

// Wanders in training. Outside it, stands still until it has seen `steps_needed` steps, and from
// then on walks right.
class Pupil {
 public:
  using Space = test::LineSpace;

  Pupil(Workers& /*workers*/, int levels, int steps_needed)
      : space_{levels - 1}, steps_needed_(steps_needed) {}

  const Space& space() const { return space_; }
  Hierarchy hierarchy() const { return {space_.top + 1, 2, 2}; }
  static Valuation valuation(int /*level*/) { return {0.5F, -2}; }

  void act(int level, std::span<const Decision<int>> decisions) {
    if (acts_until_failure-- == 0) throw std::runtime_error("planted");
    for (const Decision<int>& decision : decisions) {
      const bool training = decision.lane != Decision<int>::kNotTraining;
      const int move =
          decision.noise ? decision.noise->below(3) - 1 : (training ? 1 : this->move());
      *decision.choice = level == 0 ? move : *decision.state + 3 * move;
    }
  }

  static bool is_action(int action) { return std::abs(action) <= 1; }

  void record(int lane, const Record<int>& record) {
    steps_ += record.level == 0;
    for (const int number : {lane, record.level, record.state, record.proposed, record.goal,
                             record.steps, static_cast<int>(record.tested)}) {
      digest = Random(digest + number).bits();
    }
  }

  void record_window(int level, std::span<const int> window, const Record<int>& step) {
    windows.push_back({level, {window.begin(), window.end()}});
    for (const int state : window) digest = Random(digest + state).bits();
    if (level == 1) states.push_back(step.state);
  }

  void end_episode(int lane, Ending ending) {
    digest = Random(digest + lane + static_cast<int>(ending)).bits();
  }

  static bool prepare() { return true; }
  static void learn() {}
  static void take_progress(int /*level*/, LevelProgress& /*progress*/) {}
  static float value(const Vector& /*state*/, const Vector& /*goal*/) { return 0; }
  Stepper policy() const { return {space_, move()}; }
  std::string why_stopped() const { return steps_ >= gives_up_at ? "out of room" : ""; }
  static std::string diagnosis() { return "no way"; }

  void serialize(const Archive& archive) {
    archive.value("steps", steps_);
    archive.value("digest", digest);
  }

  std::uint64_t digest = 0;  // of all that it was told
  std::vector<std::pair<int, std::vector<int>>> windows;
  std::vector<int> states;  // before each step
  int acts_until_failure = -1;
  int forgets_at = kNeverLearns;
  int gives_up_at = kNeverLearns;

 private:
  int move() const { return steps_ >= steps_needed_ && steps_ < forgets_at ? 1 : 0; }

  Space space_;
  int steps_needed_;
  int steps_ = 0;
};

constexpr test::Line kLine{.goal = 6, .step_limit = 11};

class School final : public Agent {
 public:
  explicit School(int steps_needed, Options options = {}, const TaskOf<int>& task = kLine.task())
      : session_(task, resolve(options, task), 0, options.levels, steps_needed) {
    start(task, options);
  }

  Pupil& pupil() { return session_.learner(); }

  std::vector<std::int64_t> validated_at() const {
    std::vector<std::int64_t> steps;
    for (const Progress& progress : history()) steps.push_back(progress.steps);
    return steps;
  }

 private:
  static const Options& resolve(Options& options, const TaskTerms& task) {
    options.horizon = 2;
    options.validation_interval = 100;
    return options = options.resolved(task);
  }

  Engine& engine() override { return session_; }

  Session<Pupil> session_;
};

TEST(WindowSchedule, LevelHearsOfTheLastHToTheIStatesOfThisEpisode) {
  constexpr int kLength = 11;
  School school(kNeverLearns, {.levels = 4}, test::Line{.step_limit = kLength}.task());
  school.train({.max_steps = 2 * kLength});
  const Pupil& pupil = school.pupil();
  ASSERT_EQ(pupil.windows.size(), 2 * kLength * 3);
  auto window = pupil.windows.begin();
  for (int step = 0; step < 2 * kLength; ++step) {
    for (int level = 1; level < 4; ++level, ++window) {
      const auto end = pupil.states.begin() + step + 1;
      const int length = std::min(1 << level, step % kLength + 1);
      EXPECT_EQ(*window, std::pair(level, std::vector(end - length, end))) << "step " << step;
    }
  }
}

TEST(Training, TellsTheMonitorWhileItEvaluates) {
  struct Counter final : Monitor {
    void on_evaluating(const Summary& so_far) override { calls += so_far.steps == 1; }
    int calls = 0;
  } counter;
  School(kNeverLearns).train({.max_steps = 1}, counter);
  EXPECT_GE(counter.calls, 2) << "in the validation, and in the closing test";
}

TEST(Training, StopsAtTheFirstValidationThatMeetsTheTarget) {
  School school(250);
  const Summary summary = school.train();
  EXPECT_TRUE(summary.solved);
  EXPECT_EQ(summary.success_rate, 1);
  EXPECT_EQ(school.validated_at(), (std::vector<std::int64_t>{100, 200, 300}));
  EXPECT_LT(school.history().front().validation_episodes, 100);
  EXPECT_EQ(school.history().back().validation_episodes, 100);
  EXPECT_EQ(school.train().steps, 300) << "there is nothing left to do";
}

TEST(Training, NoLanePassesTheBudget) {
  const Summary summary = School(kNeverLearns, {.lanes = 4}).train({.max_steps = 255});
  EXPECT_EQ(summary.steps, 252);
  EXPECT_FALSE(summary.solved);
  EXPECT_EQ(summary.success_rate, 0);
}

TEST(Training, WithoutATargetItSpendsTheBudget) {
  const Summary summary = School(0).train({.max_steps = 450, .target_success = kNever});
  EXPECT_EQ(summary.steps, 450);
  EXPECT_FALSE(summary.solved);
}

TEST(Training, ALimitOnSecondsEndsIt) {
  EXPECT_FALSE(School(kNeverLearns).train({.max_steps = kMaxCount, .max_seconds = 0.01}).solved);
}

TEST(Training, ALearnerMayEndItOrExplainIt) {
  School school(kNeverLearns);
  school.pupil().gives_up_at = 123;
  const Summary summary = school.train();
  EXPECT_EQ(summary.steps, 123);
  EXPECT_EQ(summary.message, "out of room");
  EXPECT_EQ(School(kNeverLearns).train({.max_steps = 10}).message, "no way");
  EXPECT_EQ(School(0).train().message, "");
}

TEST(Training, GivesItsBestPolicyAlsoFromACheckpoint) {
  const test::Scratch scratch;
  School school(150);
  school.pupil().forgets_at = 350;
  const Summary summary = school.train({.max_steps = 650, .target_success = kNever});
  EXPECT_EQ(school.history().back().success_rate, 0);
  EXPECT_EQ(summary.policy_steps, 300) << "the later of two equals";
  EXPECT_EQ(summary.success_rate, 1);

  school.save_checkpoint(scratch / "checkpoint");
  School loaded(kNeverLearns);
  loaded.load_checkpoint(scratch / "checkpoint");
  EXPECT_EQ(loaded.evaluate().success_rate(), 1);
  EXPECT_EQ(loaded.pupil().digest, school.pupil().digest);
}

TEST(Training, WhereAllAreEquallyBadItGivesTheLatest) {
  const Summary summary = School(kNeverLearns).train({.max_steps = 450});
  EXPECT_EQ(summary.policy_steps, 450);
  EXPECT_EQ(summary.test_episodes, 100);
  EXPECT_NEAR(*summary.success_high, 0.046, 0.001);
  EXPECT_EQ(summary.eval_steps, (5 * 4 + 100) * kLine.step_limit);
}

TEST(Training, ALoadedPassMustHoldInTheEnvironmentAtHand) {
  const test::Scratch scratch;
  School school(50);
  ASSERT_TRUE(school.train().solved);
  school.save_checkpoint(scratch / "checkpoint");
  for (const int goal : {kLine.goal, 50}) {
    School loaded(50, {}, test::Line{.goal = goal, .step_limit = kLine.step_limit}.task());
    loaded.load_checkpoint(scratch / "checkpoint");
    const Summary summary = loaded.train({.max_steps = 300});
    EXPECT_EQ(summary.solved, goal == kLine.goal);
    EXPECT_EQ(summary.steps, summary.solved ? 100 : 300);
  }
}

TEST(Training, ValidationEndsStuckEpisodesButTheClosingTestDoesNot) {
  School school(kNeverLearns, {}, test::Line{.step_limit = 6400}.task());
  const Summary summary = school.train({.max_steps = 200});
  const std::vector<Progress>& history = school.history();
  ASSERT_EQ(history.size(), 2);
  EXPECT_EQ(history[0].eval_steps, 4 * 6400) << "the first is played whole";
  EXPECT_EQ(history[1].eval_steps - history[0].eval_steps, 4 * 900);
  EXPECT_EQ(history[1].mean_steps, 6400);
  EXPECT_EQ(summary.eval_steps - history[1].eval_steps, 100 * 6400);
}

TEST(Training, AStallThatSuccessesHaveIsNotTakenForBeingStuck) {
  struct Door final : Environment<int> {
    void reset(const EpisodeKey& /*episode*/, int& state, int& goal) override {
      state = waited = 0;
      goal = 1;
    }
    Ending step(const int& /*action*/, int& /*state*/) override {
      return ++waited == 300 ? Ending::kSuccess : Ending::kNone;
    }
    int waited = 0;
  };
  TaskOf<int> task = test::Line{.step_limit = 400}.task();
  task.make_environment = [] { return std::make_unique<Door>(); };
  School school(0, {}, task);
  school.train({.max_steps = 300, .target_success = kNever});
  EXPECT_THAT(school.history(), testing::Each(testing::Field(&Progress::success_rate, 1)));
}

TEST(Training, AnEnvironmentThatThrowsLeavesAnAgentThatCanBeSaved) {
  struct Brittle final : Environment<int> {
    void reset(const EpisodeKey& episode, int& state, int& goal) override {
      breaks = episode.training && episode.index == 4;
      walk.reset(episode, state, goal);
    }
    Ending step(const int& action, int& state) override {
      if (breaks) throw std::runtime_error("planted");
      return walk.step(action, state);
    }
    bool breaks = false;
    test::LineWalk walk{kLine};
  };
  TaskOf<int> task = kLine.task();
  task.make_environment = [] { return std::make_unique<Brittle>(); };
  const test::Scratch scratch;
  School school(150, {.lanes = 3}, task);
  EXPECT_THROW(school.train(), std::runtime_error);
  school.save_checkpoint(scratch / "checkpoint");
  School loaded(150, {.lanes = 3}, task);
  loaded.load_checkpoint(scratch / "checkpoint");
  EXPECT_TRUE(loaded.train().solved);
}

TEST(Training, AnEnvironmentThatCannotRepeatPausesOnlyBetweenEpisodes) {
  TaskOf<int> task = test::Line{.step_limit = 7}.task();
  task.repeatable = false;
  EXPECT_EQ(School(kNeverLearns, {}, task).train({.max_steps = 15}).steps, 21);
  EXPECT_THAT([&] { School(0, {.lanes = 2}, task); }, test::refused("lanes is 2"));
}

TEST(Training, ReportedEpisodesHadNoPartInTrainingOrInTheDecisionToStop) {
  struct Watched final : Environment<int> {
    explicit Watched(std::multiset<std::uint64_t>& all) : seeds(&all) {}
    void reset(const EpisodeKey& episode, int& state, int& goal) override {
      seeds->insert(episode.seed);
      walk.reset(episode, state, goal);
    }
    Ending step(const int& action, int& state) override { return walk.step(action, state); }
    std::multiset<std::uint64_t>* seeds;
    test::LineWalk walk{kLine};
  };
  std::multiset<std::uint64_t> seeds;
  TaskOf<int> task = kLine.task();
  task.make_environment = [&seeds] { return std::make_unique<Watched>(seeds); };
  School(150, {}, task).train();
  EXPECT_GT(seeds.size(), 200);
  EXPECT_EQ(std::set(seeds.begin(), seeds.end()).size(), seeds.size());
}

TEST(Training, StopsAndCheckpointsAtAnyStepChangeNothing) {
  const test::Scratch scratch;
  const Options options{.levels = 3, .seed = 5, .lanes = 3};
  School whole(150, options);
  const Summary expected = whole.train();
  for (int stop = 3; stop < 60; stop += 3) {
    School first(150, options);
    first.train({.max_steps = stop});
    first.save_checkpoint(scratch / "checkpoint");
    School second(150, options);
    second.load_checkpoint(scratch / "checkpoint");
    for (School* school : {&first, &second}) {
      const Summary summary = school->train();
      EXPECT_EQ(summary.steps, expected.steps) << stop;
      EXPECT_EQ(summary.episodes, expected.episodes) << stop;
      EXPECT_EQ(school->pupil().digest, whole.pupil().digest) << stop;
    }
  }
}

TEST(Training, AnInterruptionAtAnyPollChangesNothing) {
  struct Impatient final : Monitor {
    bool interrupted() override { return polls-- <= 0; }
    int polls = 0;
  } monitor;
  School whole(150);
  whole.train();
  for (int polls = 0; polls < 20; ++polls) {
    School school(150);
    monitor.polls = polls;
    const Summary summary = school.train({}, monitor);
    EXPECT_TRUE(summary.interrupted && !summary.success_rate) << polls;
    school.train();
    EXPECT_EQ(school.validated_at(), whole.validated_at()) << polls;
    EXPECT_EQ(school.pupil().digest, whole.pupil().digest) << polls;
  }
}

TEST(Training, ACheckpointOfOtherOptionsOrAnotherTaskIsRefused) {
  const test::Scratch scratch;
  School school(kNeverLearns, {}, test::Line{.step_limit = 50}.task());
  school.train({.max_steps = 20});
  school.save_checkpoint(scratch / "checkpoint");
  const auto load = [&](const Options& options) {
    return [&scratch, options] { School(0, options).load_checkpoint(scratch / "checkpoint"); };
  };
  EXPECT_THAT(load({.levels = 2}), test::refused("its levels is 3, but the agent's is 2"));
  EXPECT_THAT(load({.seed = 1}), test::refused("its seed is 0"));
  EXPECT_THAT(load({}), test::refused("past the task's step limit"));
}

TEST(Evaluation, TalliesSuccessStepsAndPaths) {
  Evaluation evaluation;
  evaluation.add(Ending::kSuccess, 10, 10);
  evaluation.add(Ending::kSuccess, 20, 10);
  evaluation.add(Ending::kTimeLimit, 90, 10);
  evaluation.add(Ending::kUnstable, 4, 10);
  EXPECT_EQ(evaluation.success_rate(), 0.5);
  EXPECT_EQ(evaluation.mean_steps(), 31);
  EXPECT_EQ(evaluation.path_ratio(), 1.5);
  EXPECT_EQ(evaluation.unstable_episodes(), 1);
}

TEST(Evaluation, RunsExactlyTheEpisodesAskedForAndLeavesTheLearnerAlone) {
  School school(0);
  int traces = 0;
  const auto check = [&](const Trace& trace) {
    ++traces;
    EXPECT_EQ(trace.states.size(), 7);
    EXPECT_EQ(trace.subgoals.front().level, 2);
  };
  EXPECT_EQ(school.evaluate({.episodes = 23, .on_trace = check}).episodes(), 23);
  EXPECT_EQ(traces, 23);
  EXPECT_EQ(school.pupil().digest, 0);
}

TEST(Evaluation, OneThatFailedInMidTickDoesNotDisturbTheNext) {
  School school(0, {.levels = 1});
  school.pupil().acts_until_failure = 2;
  EXPECT_THROW(school.evaluate(), std::runtime_error);
  EXPECT_EQ(school.evaluate({.episodes = 3}).success_rate(), 1);
}

}  // namespace
}  // namespace hindsight

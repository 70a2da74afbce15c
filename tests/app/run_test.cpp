#include <algorithm>

#include <hindsight/app/run.h>

#include "app/workspace.h"

namespace hindsight::app {
namespace {

using testing::HasSubstr;
using Runs = Workspace;

// A point on a line. In training from episode `faulty_from` on, its state is absurdly large.
class Line final : public Environment<Vector> {
 public:
  explicit Line(std::int64_t faulty_from) : faulty_from_(faulty_from) {}

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    position_ = episode.training && episode.index >= faulty_from_ ? 1e24F : -0.5F;
    goal_ = static_cast<float>(Random(episode.seed).uniform());
    state = {position_};
    goal = {goal_};
  }

  Ending step(const Vector& action, Vector& state) override {
    state = {position_ += 0.1F * action[0]};
    return std::abs(position_ - goal_) <= 0.1F ? Ending::kSuccess : Ending::kNone;
  }

 private:
  std::int64_t faulty_from_;
  float position_ = 0;
  float goal_ = 0;
};

hac::Task line(std::int64_t faulty_from = 1'000'000) {
  hac::Task task;
  task.name = "line";
  task.step_limit = 20;
  task.make_environment = [faulty_from] { return std::make_unique<Line>(faulty_from); };
  task.state_size = 1;
  task.action_bounds = {{-1, 1}};
  task.state_bounds = {{-1, 1}};
  task.goal.coordinates = {{.index = 0, .tolerance = 0.1F, .bounds = {-1, 1}, .speed = 0.1F}};
  return task;
}

class EveryLearner : public Workspace, public testing::WithParamInterface<const char*> {
 protected:
  static std::string train() {
    return std::string("train ") + GetParam() + " --target-success none";
  }
};

INSTANTIATE_TEST_SUITE_P(Runs, EveryLearner,
                         testing::Values("four-rooms", "four-rooms --set slip=0.2",
                                         "four-rooms --preset paper",
                                         "point-maze --set top=network",
                                         "point-maze --map large --set top=table",
                                         "mountain-car --levels 2 --set lanes=3"));

TEST_P(EveryLearner, StopAndResumeGiveThePolicyOfOneGo) {
  ok(train() + " --max-steps 3000 --threads 1 --out whole");
  ok(train() + " --max-steps 1777 --threads 2 --out parts");
  EXPECT_FALSE(same_policy("whole", "parts"));
  ok("resume parts --max-steps 3000");
  EXPECT_TRUE(same_policy("whole", "parts"));
  const std::vector<long> steps = logged_steps("parts");
  EXPECT_EQ(std::ranges::adjacent_find(steps, std::greater_equal()), steps.end());

  ok("train --config parts/config.toml --out again");
  EXPECT_TRUE(same_policy("whole", "again"));
}

TEST_P(EveryLearner, SavingAndValidatingLeaveTheWeightsAlone) {
  ok(train() + " --max-steps 2000 --out seldom");
  ok(train() + " --max-steps 2000 --set save_seconds=0 --set validation_interval=450 --out often");
  // The best validated policy may differ, but the latest values may not.
  app::Run seldom = app::Run::open("seldom");
  Trace trace;
  seldom.agent().evaluate({.episodes = 1, .on_trace = [&trace](const Trace& one) { trace = one; }});
  EXPECT_EQ(seldom.agent().values(trace.states, trace.goal),
            app::Run::open("often").agent().values(trace.states, trace.goal));
}

TEST_F(Runs, FolderWorksAfterAMoveWithoutTheOriginalMap) {
  for (const std::string task : {"grid", "point-maze"}) {
    for (const char* folder : {"moved", "again"}) fs::remove_all(folder);
    write("digits.csv", "1,1,1,0\n1,0,1,1\n1,1,1,0\n");
    ok("train " + task + " --map digits.csv --set map_wall=0 --max-steps 30 --out run/");
    fs::remove("digits.csv");
    fs::rename("run", "moved");
    EXPECT_THAT(ok("resume moved --max-steps 60").err, HasSubstr("9 free cells"));
    ok("eval moved --episodes 2");
    ok("train --config moved/config.toml --out again");
    EXPECT_TRUE(same_policy("moved", "again"));
  }
}

TEST_F(Runs, TrainOverwritesNothing) {
  ok("train four-rooms --out run");
  fs::copy("run", "copy");
  expect_refused("train four-rooms --seed 1 --out run", "already holds a run");
  EXPECT_TRUE(same_policy("run", "copy"));

  fs::create_directory("mine");
  write("mine/map.txt", "notes");
  write("maze.txt", kMap);
  expect_refused("train grid --map maze.txt --out mine", "already holds map.txt");
  expect_refused("train four-rooms --out maze.txt", "is a file");
  ok("train four-rooms --out mine");
  EXPECT_EQ(read_file("mine/map.txt"), "notes");
}

TEST_F(Runs, FolderHasOneWriter) {
  ok("train four-rooms --max-steps 100 --out run");
  {
    const FolderLock writer("run");
    expect_refused("resume run --max-steps 200", "another process is writing to run");
    expect_refused("report run", "another process is writing to run");
    ok("eval run");
  }
  app::Run stale = app::Run::open("run");
  ok("resume run --max-steps 200");
  fs::last_write_time("run/checkpoint", fs::file_time_type::clock::now() + std::chrono::seconds(1));
  EXPECT_THROW(stale.save("run"), FolderTaken);
}

TEST_F(Runs, ResumeRefusesOtherOptionsOrAnotherMap) {
  write("maze.txt", kMap);
  ok("train grid --map maze.txt --max-steps 10 --set gamma=0.9 --out run");
  expect_refused("resume run --set gamma=0.8", "gamma cannot change once a run has begun");
  edit("run/config.toml", "gamma = 0.9", "gamma = 0.8");
  expect_refused("resume run", "gamma is 0.8, but was 0.9");
  edit("run/config.toml", "gamma = 0.8", "gamma = 0.90");
  ok("resume run");
  edit("run/map.txt", "S.", ".S");
  expect_refused("resume run", "the checksum of map.txt");
}

TEST_F(Runs, EvalHoldsTheTaskAgainstItsFingerprint) {
  write("maze.txt", kMap);
  ok("train grid --map maze.txt --max-steps 10 --out run");
  fs::remove("run/checkpoint");
  ok("eval run --episodes 1");
  edit("run/config.toml", "slip = 0 ", "slip = 0.1 ");
  expect_refused("eval run", "slip is 0.1, but was 0");
  edit("run/config.toml", "trained_on.\"slip\"", "#");
  ok("eval run --episodes 1");
  edit("run/map.txt", "S.", ".S");
  expect_refused("eval run", "the checksum of map.txt");
}

TEST_F(Runs, ARunThatIsSetAsideStaysWhole) {
  write("maze.txt", kMap);
  ok("train grid --map maze.txt --max-steps 10 --out run");
  write("run/notes.txt", "mine");
  app::Run run(RunRequest("four-rooms"));
  EXPECT_EQ(run.make_room("run"), "run/earlier-1");
  run.save("run");
  EXPECT_EQ(run.make_room("run"), std::nullopt);
  EXPECT_TRUE(fs::exists("run/notes.txt"));
  ok("resume run/earlier-1 --max-steps 20");
}

TEST_F(Runs, DamagedOrMissingCheckpointIsRefusedAndThePolicyKept) {
  ok("train four-rooms --out run");
  fs::copy("run", "copy");
  std::string bytes = read_file("run/checkpoint");
  bytes[bytes.rfind("{\"checksum\"") - 1] ^= 1;
  write("run/checkpoint", bytes);
  expect_refused("resume run", "checksum does not match");
  fs::remove("run/checkpoint");
  expect_refused("resume run", "checkpoint of run is missing");
  fs::remove("run/result.json");  // as an interrupted run has none
  expect_refused("resume run", "checkpoint of run is missing");
  EXPECT_TRUE(same_policy("run", "copy"));
}

TEST_F(Runs, LimitOnSecondsBelongsToOneCall) {
  ok("train four-rooms --max-seconds 1e-9 --out run");
  EXPECT_THAT(ok("resume run").out, HasSubstr("Solved"));
}

TEST_F(Runs, BudgetThatIsSpentAlreadyChangesNothing) {
  ok("train four-rooms --max-steps 200 --out run");
  fs::copy("run", "copy");
  EXPECT_THAT(ok("resume run --max-steps 100").err, HasSubstr("counts from its start"));
  EXPECT_TRUE(same_policy("run", "copy"));
  EXPECT_EQ(read_file("run/config.toml"), read_file("copy/config.toml"));
}

TEST_F(Runs, FullDiskLeavesARunThatResumes) {
  const std::string train = "train four-rooms --target-success none --set validation_interval=100";
  ok(train + " --max-steps 400 --out whole");
  for (const std::string file : {"config.toml", "policy.safetensors.next", "checkpoint",
                                 "progress.csv", "report.html", "result.json"}) {
    fs::remove_all("run");
    ok(train + " --max-steps 100 --out run");
    fs::create_symlink("/dev/full", "run/" + file + ".partial");
    const Reply reply = call(words("resume run --max-steps 400"));
    EXPECT_EQ(reply.status, 1);
    EXPECT_THAT(reply.err, HasSubstr(file + ": No space left"));
    ok("resume run --max-steps 400");
    EXPECT_TRUE(same_policy("run", "whole")) << file;
    EXPECT_EQ(logged_steps("run"), logged_steps("whole")) << file;
  }
}

TEST_F(Runs, DivergenceKeepsThePolicyOfTheLastValidation) {
  // On a slow machine, a timed checkpoint would hold a later good policy.
  const TextOptions options = {
      {"target_success", "none"}, {"validation_interval", "300"}, {"save_seconds", "1e9"}};
  Monitor nobody;
  app::Run run(RunRequest(line(/*faulty_from=*/100), options));
  EXPECT_THAT([&] { run.train("run", nobody); },
              testing::ThrowsMessage<DivergenceError>(HasSubstr("keeps the last good policy")));
  const long good_steps = logged_steps("run").back();
  EXPECT_GE(good_steps, 300);

  app::Run careful(RunRequest(line(/*faulty_from=*/100), options));
  careful.change({{"max_steps", std::to_string(good_steps)}});
  careful.train("careful", nobody);
  EXPECT_TRUE(same_policy("run", "careful"));
  EXPECT_THAT(read_file("run/result.json"), HasSubstr(R"("diverged":true)"));
}

TEST_F(Runs, OwnTaskIsSavedAndTakenUpAgain) {
  Monitor nobody;
  const RunRequest asked(line(),
                         {{"levels", "2"}, {"target_success", "none"}, {"max_steps", "1500"}});
  app::Run whole(asked);
  whole.train("whole", nobody);

  app::Run first(asked);
  first.change({{"max_steps", "700"}});
  first.train(nobody);
  first.save("run");
  first.save("run");
  EXPECT_THROW(first.save("whole"), FolderTaken);
  expect_refused("resume run", "line is an environment from Python or C++");

  app::Run second = app::Run::open("run", {{"max_steps", "1500"}}, line());
  second.train(nobody);
  second.save("run");
  EXPECT_TRUE(same_policy("run", "whole"));
}

}  // namespace
}  // namespace hindsight::app

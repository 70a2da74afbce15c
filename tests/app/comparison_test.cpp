#include <cmath>
#include <numeric>

#include <hindsight/app/compare/statistics.h>
#include <hindsight/app/comparison.h>
#include <hindsight/app/runs/json.h>

#include "app/workspace.h"

namespace hindsight::app {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using Comparisons = Workspace;

class StopAt final : public Monitor {
 public:
  explicit StopAt(std::int64_t steps) : steps_(steps) {}

  void on_pause(const Summary& so_far) override { stop_ = so_far.steps >= steps_; }
  bool interrupted() override { return stop_; }

 private:
  std::int64_t steps_;
  bool stop_ = false;
};

TEST(Estimate, TrimsAQuarterFromEachEnd) {
  const auto result = estimate({1000, 1, 2, 3, 4, 11, 12, -50});
  EXPECT_EQ(result.median, 3.5);
  EXPECT_EQ(result.interquartile_mean, (2 + 3 + 4 + 11) / 4.0);
  EXPECT_TRUE(std::isnan(estimate({7}).low));
}

TEST(Estimate, FailedSeedsCount) {
  EXPECT_EQ(estimate({1, 2, 4, kNever}).interquartile_mean, 3);
  EXPECT_EQ(estimate({1, 2, 3, 4, kNever}).high, kNever);
  EXPECT_EQ(estimate({1, 2, 4, kNever, kNever}).median, 4);
  EXPECT_EQ(estimate({1, 2, 4, kNever, kNever}).interquartile_mean, kNever);
}

// Steps to the target are about log-normal, and only as fine as the spacing of validations.
TEST(Estimate, IntervalCoversOrIsAbsent) {
  Random random(1);
  for (const double spread : {0.2, 0.5, 1.0}) {
    const auto sample = [&](int size) {
      std::vector<double> steps(size);
      for (double& value : steps) value = std::ceil(20 * std::exp(spread * random.normal()));
      return steps;
    };
    const double truth = estimate(sample(100'000)).interquartile_mean;
    for (const int seeds : {2, 3, 4}) EXPECT_TRUE(std::isnan(estimate(sample(seeds)).low));
    for (const int seeds : {5, 6, 7, 8, 10, 20, 50}) {
      int missed = 0;
      for (int trial = 0; trial < 2000; ++trial) {
        const auto result = estimate(sample(seeds));
        missed += truth < result.low || truth > result.high ? 1 : 0;
      }
      EXPECT_NEAR(missed / 2000.0, 0.05, 0.03) << seeds << " seeds, spread " << spread;
    }
  }
}

// For a uniform sample of width w, the mean of its middle half has variance w² / 6n.
TEST(Estimate, IntervalHasTheWidthThatTheoryGives) {
  std::vector<double> values(600);
  std::iota(values.begin(), values.end(), 0.5);
  const auto result = estimate(values);
  const double radius = 1.96 * 600 / std::sqrt(6 * 600);
  EXPECT_NEAR(result.low, 300 - radius, 1.5);
  EXPECT_NEAR(result.high, 300 + radius, 1.5);
}

TEST_F(Comparisons, EachRunIsTheRunThatTrainMakes) {
  const Reply reply =
      ok("compare four-rooms --levels 1,2 --vary slip=0,0.1 --seeds 3 --seed 7 --out c");
  EXPECT_THAT(reply.out, HasSubstr("2 levels, slip=0.1  3/3"));
  EXPECT_THAT(reply.err, HasSubstr("warning: the arms have different targets"));
  ok("train four-rooms --levels 2 --set slip=0.1 --seed 9 --out run");
  EXPECT_TRUE(same_policy("run", "c/levels-2_slip-0.1_seed-9"));

  std::vector<std::int64_t> steps;
  for (const std::string seed : {"7", "8", "9"}) {
    steps.push_back(read_result("c/levels-2_slip-0_seed-" + seed)->summary.steps);
  }
  std::ranges::sort(steps);
  const std::vector<std::string> rows = lines("c/summary.csv");
  ASSERT_EQ(rows.size(), 5);
  EXPECT_THAT(rows[0], StartsWith("arm,levels,slip,seeds,solved,steps_median,"));
  EXPECT_THAT(rows[3],
              StartsWith("\"2 levels, slip=0\",2,0,3,3," + std::to_string(steps[1]) + ","));
}

TEST_F(Comparisons, FailedSeedsAreShown) {
  EXPECT_THAT(ok("compare four-rooms --levels 1 --seeds 2 --max-steps 50 --out c").out,
              HasSubstr("1 level: failed seeds 0, 1"));
  EXPECT_THAT(lines("c/summary.csv")[1], StartsWith("\"1 level\",1,2,0,inf,inf,"));
}

TEST_F(Comparisons, RunAgainItDoesOnlyWhatIsUnfinished) {
  const ComparisonRequest request{
      RunRequest("four-rooms"), {{"levels", {"1", "2"}}}, {}, /*seeds=*/2};
  const Comparison planned = Comparison::plan(request, "c");
  EXPECT_GT(planned.job_bytes(), 0);
  EXPECT_EQ(Comparison::open("c").job_bytes(), planned.job_bytes());
  Monitor nobody;
  StopAt stop(100);
  EXPECT_EQ(Comparison::open("c").run_job(0, nobody), Comparison::Status::kFinished);
  EXPECT_EQ(Comparison::open("c").run_job(1, stop), Comparison::Status::kInterrupted);
  {
    const FolderLock another(planned.run_folder(1));
    EXPECT_EQ(planned.run_job(1, nobody), Comparison::Status::kTakenByAnother);
  }
  const std::vector<ArmResult> partial = planned.gather();
  EXPECT_EQ(partial[0].solved, 1);
  EXPECT_EQ(partial[1].unfinished, 2);
  EXPECT_THAT(partial[1].failed_seeds, ElementsAre());

  EXPECT_THAT(ok("resume c").err, HasSubstr(": 3 runs to do"));
  EXPECT_THAT(ok("compare four-rooms --levels 1,2,3 --seeds 3 --out c").err,
              HasSubstr(": 5 runs to do"));
  ok("train four-rooms --levels 2 --out run");
  EXPECT_TRUE(same_policy("run", planned.run_folder(1)));
}

TEST_F(Comparisons, RepeatedWithoutLevelsItKeepsThoseOfItsFolder) {
  ok("compare four-rooms --levels 3,1 --seeds 2 --out c");
  EXPECT_THAT(ok("compare four-rooms --seeds 2 --out c").err,
              HasSubstr("2 arms of 2 seeds: 0 runs to do"));
  EXPECT_THAT(ok("compare four-rooms --seeds 3 --out c").err, HasSubstr(": 2 runs to do"));
}

TEST_F(Comparisons, OneThatWasBegunUnderOtherDefaultsGoesOn) {
  const std::string command = "compare point-maze --levels 2 --max-steps 300 --seeds 1 --out c";
  ok(command);
  const fs::path plan = "c/arms/levels-2/plan.toml";
  edit(plan, "\nshards = 2", "\nshards = 3");
  edit(plan, "by_default.shards = 2", "by_default.shards = 3");
  fs::remove_all("c/levels-2_seed-0");
  EXPECT_THAT(ok(command).err, HasSubstr(": 1 run to do"));
  EXPECT_THAT(ok(command).err, HasSubstr(": 0 runs to do"));
  expect_refused(command + " --set shards=2", "shards is 2, but was 3");
}

TEST_F(Comparisons, ShardsCoverAllCountedFromZeroOrOne) {
  for (const int first : {0, 1}) {
    const std::string folder = "c" + std::to_string(first);
    const std::string command = "compare four-rooms --levels 1,2,3 --seeds 3 --out " + folder;
    for (int shard = first; shard < first + 3; ++shard) {
      EXPECT_THAT(ok(command + " --shard " + std::to_string(shard) + "/3").err,
                  HasSubstr(": 3 runs to do"));
    }
    EXPECT_FALSE(fs::exists(folder + "/summary.csv"));
    EXPECT_THAT(ok(command).err, HasSubstr(": 0 runs to do"));
    EXPECT_EQ(lines(folder + "/summary.csv").size(), 4);
  }
}

TEST_F(Comparisons, OtherOptionsAreNeverMixedIn) {
  write("maze.txt", kMap);
  const std::string command = "compare grid --map maze.txt --levels 2 --seeds 2 --out c";
  ok(command + " --threads 1");
  ok(command + " --set slip=0.0");
  expect_refused(command + " --set slip=0.1", "slip is 0.1, but was 0");
  expect_refused(command + " --horizon 9", "horizon is 9, but was auto");
  expect_refused(command + " --max-steps 9", "max_steps is 9");
  expect_refused("resume c --max-steps 9", "max_steps cannot change");
  expect_refused("train four-rooms --out c", "already holds comparison.json");
  expect_refused("compare four-rooms --out c/levels-2_seed-0", "already holds policy");

  ok("resume c/levels-2_seed-1 --target-success none --max-steps 500");
  expect_refused(command, "levels-2_seed-1 does not belong to this comparison");
  edit("maze.txt", "S.", ".S");
  expect_refused(command, "its map.txt differs");
}

TEST_F(Comparisons, SettingOfOneLearnerGoesToItsArmsAlone) {
  const ComparisonRequest request{RunRequest("point-maze", {{"batch_size", "17"}}),
                                  {{"hindsight_share", {"0.5", "1"}}},
                                  {"hiro"}};
  const Comparison comparison = Comparison::plan(request, "c");
  std::vector<std::string> labels;
  for (const Arm& arm : comparison.planned().arms) {
    labels.push_back(arm.label);
    EXPECT_THAT(read_file("c/arms/" + arm.name + "/plan.toml"), HasSubstr("batch_size = 17 "));
  }
  EXPECT_THAT(labels, ElementsAre("auto levels, hindsight_share=0.5",
                                  "auto levels, hindsight_share=1", "hiro"));
  expect_refused("compare point-maze --baseline hiro --set epsilon=0.1 --out d",
                 "epsilon does not apply");
}

TEST_F(Comparisons, UsersTextStaysTextInTheSpreadsheet) {
  write("=cmd|\"x\".txt", kMap);
  write("@caf\xE9.txt", "S..\n..G\n");
  const std::string command =
      "compare grid --levels 1 --seeds 1 --vary map==cmd|\"x\".txt,@caf\xE9.txt --out c";
  ok(command);
  const std::vector<std::string> rows = lines("c/summary.csv");
  EXPECT_THAT(rows[1], HasSubstr(R"(,"'=cmd|""x"".txt",)"));
  EXPECT_THAT(rows[2], HasSubstr(",\"'@caf"));
  EXPECT_THAT(ok(command).err, HasSubstr(": 0 runs to do"));
}

}  // namespace
}  // namespace hindsight::app

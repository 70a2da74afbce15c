// The statistics of validation, on policies that are coins.
#include <gtest/gtest.h>

#include <hindsight/common/training/validation.h>

namespace hindsight {
namespace {

struct Means {
  double passed = 0;
  double episodes = 0;
  double success_rate = 0;
};

// In batches of four, as where steps are dear. A success takes `steps` where 10 would do.
Means validate(double truth, Target target, int planned = 100, int trials = 2000, int steps = 10) {
  Random random(7);
  Means means;
  for (int trial = 0; trial < trials; ++trial) {
    SequentialTest test(target, planned);
    Evaluation tally;
    while (tally.episodes() == 0 || !test.decided(tally)) {
      for (int lane = 0; lane < 4 && tally.episodes() < test.most_episodes(); ++lane) {
        tally.add(random.chance(truth) ? Ending::kSuccess : Ending::kTimeLimit, steps, 10);
      }
    }
    means.passed += test.passed() ? 1.0 / trials : 0;
    means.episodes += static_cast<double>(tally.episodes()) / trials;
    means.success_rate += test.success_rate(tally) / trials;
  }
  return means;
}

TEST(SequentialTest, AClearCaseTakesFewEpisodes) {
  const Means perfect = validate(1, {0.9}, 300, 1);
  EXPECT_EQ(perfect.passed, 1);
  EXPECT_EQ(perfect.episodes, 100);
  EXPECT_EQ(perfect.success_rate, 1);
  EXPECT_EQ(validate(0, {0.9}, 300, 1).episodes, 4);
  EXPECT_LT(validate(0.5, {0.9}).episodes, 10);
  EXPECT_EQ(validate(1, {1}, 100, 1).passed, 1);
}

TEST(SequentialTest, APolicyAFewPointsAboveTheTargetMostlyPasses) {
  for (const int planned : {100, 300}) {
    EXPECT_GT(validate(0.93, {0.9}, planned, 500).passed, 0.85);
    EXPECT_GT(validate(0.95, {0.9}, planned, 500).passed, 0.97);
  }
}

TEST(SequentialTest, OneTenPointsShortPassesLessThanTwiceInAThousand) {
  for (const double target : {0.5, 0.8, 0.9, 0.95}) {
    EXPECT_LT(validate(target - 0.1, {target}, 100, 10'000).passed, 0.002) << target;
  }
}

TEST(SequentialTest, LongPathsFail) {
  const Means slow = validate(1, {0.9, 1.1}, 500, 1, /*steps=*/20);
  EXPECT_EQ(slow.passed, 0);
  EXPECT_EQ(slow.episodes, 32);
  EXPECT_EQ(validate(1, {0.9, 1.1}, 500, 1).passed, 1);
}

TEST(SequentialTest, ItsRateIsUnbiased) {
  for (const double truth : {0.2, 0.5, 0.8, 0.9, 0.96}) {
    EXPECT_NEAR(validate(truth, {0.9}, 100, 4000).success_rate, truth, 0.01);
  }
}

TEST(RateInterval, CoversNineteenTimesInTwenty) {
  Random random(3);
  for (const double truth : {0.01, 0.2, 0.5, 0.9, 0.99}) {
    int missed = 0;
    for (int trial = 0; trial < 4000; ++trial) {
      int successes = 0;
      for (int episode = 0; episode < 100; ++episode) successes += random.chance(truth) ? 1 : 0;
      const RateInterval interval = rate_interval(successes, 100);
      missed += truth < interval.low || truth > interval.high ? 1 : 0;
    }
    EXPECT_NEAR(missed / 4000.0, 0.03, 0.02) << truth;
  }
}

TEST(ValidationSchedule, WaitsForWhatValidationsCostButNotForLong) {
  const auto next = [](std::int64_t last, std::int64_t steps_played) {
    return ValidationSchedule{.last = last, .steps_played = steps_played}.next(1000, 0.5);
  };
  EXPECT_EQ(next(2000, 50'000), 3000);
  EXPECT_EQ(next(160'000, 10'000), 170'000);
  EXPECT_EQ(next(160'000, 90'000), 180'000);
  EXPECT_EQ(next(160'000, 900'000), 200'000);
}

}  // namespace
}  // namespace hindsight

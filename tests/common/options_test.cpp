#include <cmath>

#include <gtest/gtest.h>

#include <hindsight/common/options/options.h>

#include "support/refused.h"

namespace hindsight {
namespace {

class Table : public testing::Test {
 protected:
  Table() {
    options_.declare(table_);
    budget_.declare(table_);
  }

  auto setting(const char* name, const char* text) {
    return [this, name, text] { table_.set(name, text); };
  }

  Options options_;
  Budget budget_;
  OptionTable table_;
};

TEST_F(Table, ReadsValuesAsPeopleTypeThem) {
  table_.set("max-steps", "2e6");
  table_.set("validation_interval", "10_000");
  table_.set("target_success", "none");
  table_.set("preset", "paper");
  table_.set("hindsight_goals", "false");
  EXPECT_EQ(budget_.max_steps, 2'000'000);
  EXPECT_EQ(options_.validation_interval, 10'000);
  EXPECT_EQ(budget_.target_success, kNever);
  EXPECT_EQ(options_.preset, Preset::kPaper);
  EXPECT_FALSE(options_.rules().hindsight_goals);
  table_.set("max_steps", "auto");
  EXPECT_FALSE(budget_.max_steps);
}

TEST_F(Table, TextReadsBackExactly) {
  options_.test_rate = 0.1 + 0.2;
  options_.seed = kMaxCount - 1;
  table_.validate();  // sets each option from its own text
  EXPECT_EQ(options_.test_rate, 0.1 + 0.2);
  EXPECT_EQ(options_.seed, kMaxCount - 1);
}

TEST_F(Table, ABadValueIsNamedWithWhatIsAllowedAndChangesNothing) {
  EXPECT_THAT(setting("levels", "9"),
              test::refused("levels is 9; expected a whole number in [1, 8]"));
  EXPECT_THAT(setting("target_success", "0"),
              test::refused("is 0; expected (0, 1] or none or auto"));
  EXPECT_THAT(setting("preset", "Fast"), test::refused("preset is Fast; expected fast or paper"));
  for (const char* text : {"", "2.5", "2,5", "2.000", "2x", "nan", "inf", "1e999", "none", "0"}) {
    EXPECT_THAT(setting("levels", text), test::refused("levels is ")) << text;
  }
  EXPECT_EQ(options_.levels, Options{}.levels);
}

TEST_F(Table, AnUnknownNameGetsTheNearestKnownOne) {
  EXPECT_THAT(setting("horizion", "3"), test::refused("did you mean horizon?"));
  EXPECT_THAT(setting("colour", "red"), test::refused("expected one of levels, horizon"));
}

TEST(Options, FieldsAssignedInCodeAreCheckedToo) {
  const TaskTerms task{.step_limit = 10};
  EXPECT_THAT([&] { Options{.levels = -1}.resolved(task); }, test::refused("levels is -1"));
  EXPECT_THAT([&] { Options{.test_rate = NAN}.resolved(task); }, test::refused("test_rate is nan"));
  EXPECT_THAT([&] { Budget{.max_steps = -1}.resolved(task); }, test::refused("max_steps is -1"));
  EXPECT_THAT([] { Options{}.resolved({}); }, test::refused("step_limit is 0"));
}

TEST(Options, LanesDoNotDependOnThreads) {
  const TaskTerms costly{.step_limit = 10, .costly = true};
  EXPECT_GT(Options{.threads = 1}.resolved(costly).lanes, 1);
  EXPECT_EQ(Options{.threads = 1}.resolved(costly).lanes,
            Options{.threads = 16}.resolved(costly).lanes);
}

TEST(Budget, TheTasksBoundOnPathsBelongsToItsOwnTarget) {
  const TaskTerms task{.target = {0.99, 1.1}};
  EXPECT_EQ(Budget{}.resolved(task).target_path_ratio, 1.1);
  EXPECT_EQ(Budget{.target_success = 0.5}.resolved(task).target_path_ratio, kNever);
}

// The first outputs of SplitMix64 from 0. Stored runs depend on the stream.
TEST(Random, IsSplitMix64) {
  Random random(0);
  EXPECT_EQ(random.bits(), 0xe220a8397b1dcdaf);
  EXPECT_EQ(random.bits(), 0x6e789e6aa1b965f4);
}

TEST(Random, DistributionsHaveTheirMoments) {
  constexpr int kDraws = 40'000;
  Random random(1, Purpose::kExploration);
  double sum = 0, squares = 0, faces = 0;
  for (int i = 0; i < kDraws; ++i) {
    const double normal = random.normal();
    sum += normal;
    squares += normal * normal;
    faces += random.below(6);
  }
  EXPECT_NEAR(sum / kDraws, 0, 0.02);
  EXPECT_NEAR(squares / kDraws, 1, 0.03);
  EXPECT_NEAR(faces / kDraws, 2.5, 0.03);
}

}  // namespace
}  // namespace hindsight

// Runs with a table on top, through the command line.
#include "app/workspace.h"

namespace hindsight::app {
namespace {

using testing::HasSubstr;
using TableRuns = Workspace;

TEST_F(TableRuns, AComparisonVariesTheTop) {
  const std::string budget = " --max-steps 1000 --target-success none";
  EXPECT_THAT(ok("compare point-maze --vary top=network,table --seeds 1 --out c" + budget).out,
              testing::AllOf(HasSubstr("top=network"), HasSubstr("top=table")));
  ok("train point-maze --set top=network --out network" + budget);
  ok("train point-maze --set top=table --out table" + budget);
  EXPECT_TRUE(same_policy("network", "c/levels-auto_top-network_seed-0"));
  EXPECT_TRUE(same_policy("table", "c/levels-auto_top-table_seed-0"));
  EXPECT_FALSE(same_policy("network", "table"));
}

TEST_F(TableRuns, OutgrowingMaxMemoryEndsARunThatGoesOnWithAHigherLimit) {
  const std::string train = "train point-maze --map large --set top=table --max-steps 25000";
  const Reply stopped = call(words(train + " --set max_memory=3e-5 --out parts"));
  EXPECT_THAT(stopped.out + stopped.err, HasSubstr("outgrew max_memory"));
  EXPECT_THAT(ok("resume parts --set max_memory=1 --json").out, HasSubstr(R"("solved":true)"));
  ok(train + " --out whole");
  EXPECT_TRUE(same_policy("parts", "whole"));
}

TEST_F(TableRuns, ARunFromBeforeTablesKeepsItsNetworks) {
  fs::copy(fs::path(HINDSIGHT_FIXTURES) / "format-1" / "hac", "run");
  ok("train --config run/config.toml --out again");
  ok("resume run --max-steps 300");
  for (const fs::path folder : {"run", "again"}) {
    EXPECT_THAT(lines(folder / "config.toml"),
                testing::Contains(testing::ContainsRegex("^top = .network.")));
  }
}

}  // namespace
}  // namespace hindsight::app

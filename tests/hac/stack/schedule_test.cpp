#include <gmock/gmock.h>

#include <hindsight/hac/stack/schedule.h>

#include "support/stored.h"

namespace hindsight::hac {
namespace {

// Two levels, with an update of the top for every four steps, and none of the refinements.
class Scheduling : public testing::Test {
 protected:
  // The updates that the top level is owed for the steps [first, end).
  int top_updates(int first, int end) {
    for (int step = first; step < end; ++step) schedule_.on_step(step);
    return schedule_.take(1);
  }

  Plan plan_{.options = {.lanes = 1},
             .settings = {.updates_per_step = 0.25,
                          .lower_updates = 1,
                          .eager_steps = 0,
                          .thinning_steps = kNever},
             .space = {.hierarchy = {.levels = 2}}};
  Schedule schedule_{plan_};
};

TEST_F(Scheduling, PartsOfAnUpdateCarryOver) {
  EXPECT_EQ(top_updates(0, 7), 1);
  EXPECT_EQ(top_updates(7, 8), 1);
  EXPECT_EQ(schedule_.take(1), 0);
}

TEST_F(Scheduling, LowerLevelsGetTheirShare) {
  plan_.settings.lower_updates = 0.5;
  EXPECT_EQ(top_updates(0, 80), 20);
  EXPECT_EQ(schedule_.take(0), 10);
}

TEST_F(Scheduling, TheFirstStepsGetTwiceTheUpdates) {
  plan_.settings.eager_steps = 40;
  EXPECT_EQ(top_updates(0, 40), 20);
  EXPECT_EQ(top_updates(40, 80), 10);
}

TEST_F(Scheduling, OnceUpdatesThinOutEachDoublingOfTheStepsGetsTheSame) {
  plan_.settings.thinning_steps = 400;
  EXPECT_EQ(top_updates(0, 400), 100);
  for (const int steps : {400, 800, 6400}) EXPECT_NEAR(top_updates(steps, 2 * steps), 69.3, 1);
}

TEST_F(Scheduling, ARoundWaitsUntilTheTopLevelIsOwedEnough) {
  plan_.round.updates = 8;
  plan_.settings.updates_per_episode = 7;
  schedule_.on_episode();
  for (int step = 0; step < 4; ++step) {
    EXPECT_FALSE(schedule_.round_is_due());
    schedule_.on_step(step);
  }
  EXPECT_TRUE(schedule_.round_is_due());
  EXPECT_EQ(schedule_.take(1), 8);
  EXPECT_FALSE(schedule_.round_is_due());
}

TEST_F(Scheduling, WhatIsOwedSurvivesACheckpoint) {
  EXPECT_EQ(top_updates(0, 7), 1);
  Schedule loaded(plan_);
  loaded.serialize(test::stored([this](const Archive& file) { schedule_.serialize(file); }));
  loaded.on_step(7);
  EXPECT_EQ(loaded.take(0), 2);
  EXPECT_EQ(loaded.take(1), 1);
}

}  // namespace
}  // namespace hindsight::hac

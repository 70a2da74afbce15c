#include <gtest/gtest.h>

#include <hindsight/hierq/graph/move_table.h>

#include "support/stored.h"

namespace hindsight::hierq {
namespace {

// Three states in a row. The first move was seen, and the second only supposed.
class Moves : public testing::Test {
 protected:
  Moves() {
    table_.grow_to(3);
    seen_ = table_.suppose(0, 1, 1);
    unseen_ = table_.suppose(1, 2, 1);
    table_.cross(seen_);
  }

  int fail_until_blocked(int edge, float weight = 1) {
    int failures = 0;
    for (; failures < 1000 && !table_.blocked(edge); ++failures) table_.fail(edge, weight);
    EXPECT_TRUE(table_.blocked(edge));
    return failures;
  }

  float hopeful(int edge) const { return table_.hopeful_cost(edge, /*retries=*/0); }

  MoveTable table_;
  int seen_;
  int unseen_;
};

TEST_F(Moves, AMoveIsSupposedOnceForBothDirections) {
  EXPECT_EQ(table_.suppose(0, 1, 9), seen_);
  EXPECT_EQ(table_.suppose(1, 0, 9), StateGraph::reverse(seen_));
  EXPECT_EQ(table_.graph().edges(), 4);
  EXPECT_EQ(hopeful(seen_), 1) << "a move that was seen and never failed costs its length";
}

TEST_F(Moves, TrainingTriesAnUnseenMoveThatAPolicyAvoids) {
  EXPECT_TRUE(table_.known(StateGraph::reverse(seen_)));
  EXPECT_FALSE(table_.known(unseen_));
  EXPECT_LE(hopeful(seen_), hopeful(StateGraph::reverse(seen_)));
  EXPECT_LE(hopeful(StateGraph::reverse(seen_)), hopeful(unseen_));
  EXPECT_LT(hopeful(unseen_), 10);
  EXPECT_GT(table_.trusted_cost(unseen_), 100);
  EXPECT_EQ(table_.trusted_cost(seen_), 1);
}

TEST_F(Moves, AFailureMakesOnlyItsOwnDirectionDearerUntilItIsTakenBack) {
  const float back = hopeful(StateGraph::reverse(seen_));
  table_.fail(seen_, 0.25F);
  EXPECT_GT(hopeful(seen_), 1);
  EXPECT_GT(table_.trusted_cost(seen_), 1);
  EXPECT_EQ(hopeful(StateGraph::reverse(seen_)), back);
  table_.fail(seen_, -0.25F);
  EXPECT_EQ(hopeful(seen_), 1);
}

TEST_F(Moves, AnUnseenMoveIsGivenUpSoonerThanASeenOne) {
  EXPECT_LT(fail_until_blocked(unseen_, 0.1F), fail_until_blocked(seen_, 0.1F));
}

TEST_F(Moves, ABlockedMoveIsStillALastResort) {
  fail_until_blocked(seen_);
  EXPECT_EQ(hopeful(seen_), kImpassable);
  EXPECT_LT(table_.hopeful_cost(seen_, /*retries=*/2), kImpassable);
  EXPECT_LT(table_.trusted_cost(seen_), kImpassable);
}

TEST_F(Moves, ASuccessUnblocksAMoveButItsFailuresStillCount) {
  fail_until_blocked(seen_);
  table_.succeed(seen_);
  const float after_one = hopeful(seen_);
  EXPECT_LT(after_one, kImpassable);
  table_.succeed(seen_);
  EXPECT_LT(hopeful(seen_), after_one);
  EXPECT_GT(hopeful(seen_), 1);
}

TEST_F(Moves, TheFirstCrossingForgivesTheSearchForTheWay) {
  fail_until_blocked(unseen_);
  fail_until_blocked(StateGraph::reverse(unseen_));
  table_.cross(unseen_);
  EXPECT_EQ(hopeful(unseen_), 1);
  EXPECT_FALSE(table_.blocked(StateGraph::reverse(unseen_)));
}

TEST_F(Moves, TheMovesOfARemovedStateAreImpassableEvenAsALastResort) {
  table_.remove_moves_of(0);
  for (const int edge : {seen_, StateGraph::reverse(seen_)}) {
    EXPECT_EQ(table_.hopeful_cost(edge, /*retries=*/100), kImpassable);
    EXPECT_EQ(table_.trusted_cost(edge), kImpassable);
  }
  EXPECT_LT(hopeful(unseen_), kImpassable);
}

TEST_F(Moves, LoadWithTheSameCosts) {
  table_.fail(seen_, 0.5F);
  table_.succeed(seen_);
  fail_until_blocked(unseen_);
  MoveTable loaded;
  loaded.grow_to(3);
  loaded.serialize(test::stored([this](const Archive& file) { table_.serialize(file); }));
  for (int edge = 0; edge < 4; ++edge) {
    EXPECT_EQ(loaded.trusted_cost(edge), table_.trusted_cost(edge));
    EXPECT_EQ(loaded.blocked(edge), table_.blocked(edge));
  }
}

}  // namespace
}  // namespace hindsight::hierq

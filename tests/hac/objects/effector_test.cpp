// Finding an effector, and the stack that steers it.
#include <filesystem>

#include <gmock/gmock.h>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/agent.h>

#include "hac/learning.h"
#include "hac/objects/table_top.h"

namespace hindsight::hac {
namespace {

using test::TableTop;
using testing::Contains;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

TEST(Effector, IsFoundInAnyLayoutAndUnit) {
  for (const TableTop& table :
       {TableTop{}, TableTop{.unit = 1000, .index = {5, 7, 0, 1, 6, 8, 2, 3, 4}},
        TableTop{.unit = 0.01F, .inertia = 0.7F, .index = {8, 2, 4, 6, 0, 1, 3, 5, 7}}}) {
    for (const int seed : {0, 1, 2, 3, 4, 5}) {
      const Task task = measure(table.task(), seed).task;
      EXPECT_THAT(task.effector, ElementsAre(table.index[0], table.index[1])) << table.unit;
      EXPECT_THAT(task.handling.tool_actions, ElementsAre(1));
      EXPECT_NEAR(task.handling.contact / table.unit, table.contact, 0.01);
    }
  }
}

TEST(Effector, IsFoundThroughNoiseFromAnyStartAndWhenItMustGrip) {
  for (const TableTop& table : {TableTop{.noise = 0.005F}, TableTop{.start = 0.26F},
                                TableTop{.start = 7}, TableTop{.needs_claw = true}}) {
    for (const int seed : {0, 1, 2, 3, 4, 5}) {
      EXPECT_THAT(measure(table.task(), seed).task.effector, ElementsAre(0, 1))
          << table.noise << ' ' << table.start << ' ' << table.needs_claw;
    }
  }
}

TEST(Effector, ABodyThatMovesItselfHasNone) {
  const Task task = measure(test::divided_room().task(), 0).task;
  EXPECT_FALSE(task.handling.object_lies_still);
  EXPECT_TRUE(task.effector.empty());
}

TEST(Effector, WhereNoneIsFoundThePlanSaysSoAndGoesOn) {
  const Agent agent(TableTop{.contact = 0}.task());
  EXPECT_EQ(agent.options().levels, 1);
  EXPECT_THAT(agent.plan().notes, Contains(HasSubstr("no effector was found")));
}

TEST(Effector, OneThatIsNamedIsUsed) {
  Task task = TableTop{}.task();
  task.effector = {TableTop::kWayX, TableTop::kWayY};
  EXPECT_EQ(Agent(task).space().levels[0].goal.coordinates[0].index, TableTop::kWayX);
  for (const std::vector<int>& bad :
       {std::vector{0, 1, 4}, {0, 0}, {0, 9}, {0, TableTop::kDiscY}}) {
    task.effector = bad;
    EXPECT_THROW(Agent{task}, InputError);
  }
}

TEST(Effector, OtherStacksRemainWhereTheyAreAskedFor) {
  const Task task = TableTop{}.task();
  EXPECT_TRUE(*Agent(task).settings().move_effector);
  EXPECT_FALSE(*Agent(task, {.levels = 3}).settings().move_effector);
  EXPECT_FALSE(*Agent(task, {.preset = Preset::kPaper}).settings().move_effector);
  EXPECT_FALSE(*Agent(task, {}, Settings{.top = Top::kNetwork}).settings().move_effector);
  EXPECT_THROW(Agent(task, {.levels = 3}, Settings{.move_effector = true}), InputError);
}

TEST(ObjectFrame, ASubgoalIsAPlaceFromTheObjectTowardItsGoal) {
  const Agent agent(TableTop{}.task());
  const Space& space = agent.space();
  const float reach = space.levels[1].choices.radius[0];
  Vector state(TableTop::kCount);
  state[TableTop::kDiscX] = 1;
  const Vector goal_to_the_north = {1, 5};
  const Vector behind_and_left = {-1, 0.5F, 0.25F};

  Vector subgoal(3);
  space.to_choice(1, state, behind_and_left, subgoal, goal_to_the_north);
  EXPECT_THAT(subgoal, ElementsAre(FloatNear(1 - reach / 2, 1e-6), FloatNear(-reach, 1e-6), 0.25F));
  Vector output(3);
  space.to_output(1, state, subgoal, output, goal_to_the_north);
  EXPECT_THAT(output, testing::Pointwise(FloatNear(1e-5), behind_and_left));

  Vector action(3);
  space.to_choice(0, state, Vector{1, -1, 1}, action, subgoal);
  EXPECT_THAT(action, ElementsAre(1, 0.25F, 1)) << "the claw is the top level's to set";
}

TEST(ObjectFrame, KeepsTheWorldsAxesInSpace) {
  const Projection object{{{.index = 0}, {.index = 1}, {.index = 2}}};
  const Vector state = {1, 2, 3};
  const Vector goal = {1, 9, 3};
  Vector place = {1, 0, 0};
  ObjectFrame({object, state, goal}, 3).to_world(place);
  EXPECT_THAT(place, ElementsAre(2, 2, 3));
}

TEST(Pushing, IsLearnedAndItsPolicyStored) {
  Agent agent(TableTop{.unit = 100, .inertia = 0.3F}.task(), {.threads = 1});
  test::expect_learns(agent, 9000);

  const auto path = std::filesystem::path(testing::TempDir()) / "pushing.safetensors";
  agent.save_policy(path);
  const Evaluation stored = Policy::load(path).evaluate(agent.task());
  EXPECT_EQ(stored.mean_steps(), agent.evaluate().mean_steps());
}

}  // namespace
}  // namespace hindsight::hac

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <numbers>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/agent.h>
#include <hindsight/hac/mujoco/robot.h>

namespace hindsight::hac {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

#ifndef HINDSIGHT_HAS_MUJOCO

TEST(Robots, SayHowToGetMujoco) {
  EXPECT_THAT([] { mujoco_task("pendulum"); },
              ThrowsMessage<InputError>(HasSubstr("scripts/setup-mujoco")));
}

#else

constexpr double kPi = std::numbers::pi;

struct Start {
  Vector state;
  Vector goal;
};

std::vector<Start> starts(const Task& task, bool training = true) {
  const auto environment = task.make_environment();
  std::vector<Start> result(300);
  int index = 0;
  for (Start& start : result) {
    environment->reset({Random(index).bits(), index, training}, start.state, start.goal);
    ++index;
  }
  return result;
}

// The states of an episode under one action, to its end.
std::vector<Vector> play(const Task& task, const Vector& action, int steps,
                         Ending expected = Ending::kNone) {
  const auto environment = task.make_environment();
  Vector state, goal;
  environment->reset({1, 0, true}, state, goal);
  std::vector<Vector> states = {state};
  Ending ending = Ending::kNone;
  for (int step = 0; step < steps && ending == Ending::kNone; ++step) {
    ending = environment->step(action, state);
    states.push_back(state);
  }
  EXPECT_EQ(ending, expected);
  return states;
}

TEST(Pendulum, FollowsItsEquationOfMotion) {
  const std::vector<Vector> states = play(mujoco_task("pendulum"), {1.5F}, 20);
  const double inertia = 0.5 * 0.5 + 0.4 * 0.05 * 0.05;
  double angle = std::atan2(states[0][1], states[0][0]);
  double velocity = states[0][2];
  for (int step = 0; step < 20 * 10; ++step) {
    // MuJoCo's Euler step treats damping implicitly.
    const double torque = 1.5 + 9.81 * 0.5 * std::sin(angle) - 0.1 * velocity;
    velocity += 0.002 * torque / (inertia + 0.002 * 0.1);
    angle += 0.002 * velocity;
  }
  EXPECT_NEAR(states.back()[0], std::cos(angle), 1e-4);
  EXPECT_NEAR(states.back()[1], std::sin(angle), 1e-4);
  EXPECT_NEAR(states.back()[2], velocity, 1e-4);
}

TEST(Pendulum, IsTestedUprightAndAtRest) {
  const Task task = mujoco_task("pendulum");
  for (const Start& start : starts(task, /*training=*/false)) {
    EXPECT_THAT(start.goal, ElementsAre(0, 0));
    EXPECT_LE(start.state[0], std::cos(kPi / 4));
  }
  EXPECT_NE(starts(task)[0].goal[0], 0);
}

TEST(Ur5, GoalsAreToTheSideAndClearOfTheFloor) {
  int low_wrists = 0;
  for (const Start& start : starts(mujoco_task("ur5-reacher"))) {
    const Vector& goal = start.goal;
    const double wrist =
        0.089159 - 0.425 * std::sin(goal[1]) - 0.39225 * std::sin(goal[1] + goal[2]);
    EXPECT_GE(std::abs(goal[0]), kPi / 4);
    EXPECT_GT(wrist, 0.15);
    low_wrists += wrist < 0.18;
    EXPECT_THAT(start.state,
                ElementsAre(testing::FloatNear(0, kPi / 8), 0.00323F, -0.128F, 0, 0, 0));
  }
  EXPECT_GT(low_wrists, 0);
}

TEST(Ur5, PansAtHalfTheCommandedSpeed) {
  // 10 u − 10 q̇ balances the joint's damping of 10 q̇. The lift keeps the arm off the floor.
  EXPECT_NEAR(play(mujoco_task("ur5-reacher"), {2, -4.5F, -1}, 40).back()[3], 1, 0.1);
}

TEST(Ant, StandsStillWithoutTorque) {
  const std::vector<Vector> states = play(mujoco_task("ant-reacher"), Vector(8), 20);
  ASSERT_EQ(states[0].size(), 29);
  EXPECT_NEAR(states.back()[0], states[0][0], 0.01);
  EXPECT_NEAR(states.back()[2], 0.55, 0.05);
}

TEST(Ant, StartsInAnotherRoomThanItsGoal) {
  const Robot robot = load_robot("ant-four-rooms");
  EXPECT_EQ(robot.walls.size(), 10);
  for (const Start& start : starts(robot.task)) {
    EXPECT_TRUE(start.state[0] * start.goal[0] < 0 || start.state[1] * start.goal[1] < 0);
    for (const float value : {start.state[0], start.state[1], start.goal[0], start.goal[1]}) {
      EXPECT_NEAR(std::abs(value), 4.75, 1.75);
    }
  }
}

TEST(Ant, StartsFarFromItsGoalInTheOpen) {
  for (const Start& start : starts(mujoco_task("ant-reacher"))) {
    EXPECT_GE(std::hypot(start.state[0] - start.goal[0], start.state[1] - start.goal[1]), 8);
  }
}

TEST(Ant, HasThePapersSubgoalUnderItsPresetOnly) {
  const auto subgoal = [](const Task& task, Preset preset) {
    const Agent agent(task, {.preset = preset});
    std::vector<int> indices;
    for (const Coordinate& each : agent.space().levels[0].goal.coordinates) {
      indices.push_back(each.index);
    }
    return indices;
  };
  const Task task = mujoco_task("ant-reacher");
  EXPECT_THAT(subgoal(task, Preset::kFast), ElementsAre(0, 1));
  EXPECT_THAT(subgoal(task, Preset::kPaper), ElementsAre(0, 1, 2, 15, 16));
}

const std::string kSlider = R"(<mujoco><worldbody><body name="cart">
  <joint name="rail" type="slide" axis="1 0 0"/><geom size="0.1" mass="1"/>
  <site name="flag" pos="2 0 0"/></body></worldbody>
  <actuator><motor name="push" joint="rail" ctrlrange="-1 1"/></actuator></mujoco>)";

const std::string kTask = R"(model = "slider.xml"
steps_per_action = 50
step_limit = 30
[start]
rail = [-0.1, 0.1]
[[goal]]
coordinate = "rail"
range = [0.5, 1]
tolerance = 0.2
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

class TaskFile : public testing::Test {
 protected:
  TaskFile() {
    fs::remove_all(folder_);
    fs::create_directories(folder_);
  }
  ~TaskFile() override { fs::remove_all(folder_); }

  fs::path write(const fs::path& name, const std::string& bytes) const {
    fs::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

  Robot load(const std::string& task, const std::string& model = kSlider) const {
    write("mine/slider.xml", model);
    return load_robot(write("mine/reach.toml", task));
  }

  // Loads the robot's own copies, once the originals are gone.
  Robot moved(const Robot& robot) const {
    fs::remove_all(folder_ / "mine");
    for (const Robot::File& file : robot.files) write(fs::path("run") / file.name, file.bytes);
    return load_robot(folder_ / "run" / Robot::kTaskFile);
  }

  fs::path folder_ =
      fs::path(testing::TempDir()) /
      (std::string("robot é ") + testing::UnitTest::GetInstance()->current_test_info()->name());
};

TEST_F(TaskFile, FaultsAreNamed) {
  const std::vector<std::array<std::string, 3>> faults = {
      {"step_limit", "step_limt", "line 3: unknown key step_limt; did you mean step_limit?"},
      {"tolerance", "tolerence", "unknown key goal[0].tolerence; did you mean tolerance?"},
      {"step_limit = 30", "", "step_limit is missing"},
      {"= 30", "= 0", "step_limit is 0"},
      {"= 30", "= 2.5", "step_limit should be a whole number"},
      {"= 0.2", "= nan", "goal[0].tolerance is nan"},
      {"= 0.2", "= \"0.2\"", "goal[0].tolerance should be a number"},
      {"[0.5, 1]", "[1, 0.5]", "goal[0].range should be [low, high], with the lower"},
      {"[0.5, 1]", "[]", "goal[0].range should be [low, high]"},
      {"[0.5, 1]", "[0.5, inf]", "goal[0].range[1] is inf"},
      {"[0.5, 1]", "0", "the start is already within the goal"},
      {"[[goal]]", "[goal]", "goal should be one or more [[goal]] tables"},
      {"rail =", "rial =", "start.rial: the model has no rial; did you mean rail?"},
      {"rail =", "flag.x =", "start.flag.x: flag.x follows from the joints"},
      {"\"rail\"", "\"something\"", "goal[0].coordinate: the model has no something; it has rail,"},
      {"[start]", "circular = [\"rail\"]\n[start]", "circular: rail is not a hinge's angle"},
      {"[start]", "keyframe = \"home\"\n[start]", "keyframe: the model has no home"},
      {"[start]", "min_distance = 5\n[start]", "nearer than min_distance"},
      {"[start]", "[alive]\nrail = 1\n[start]", "alive.rail should be a range"},
      {"[start]", "effector = \"flag\"\n[start]", "since the goal's rail is no x, y or z"},
      {"[start]", "effector = []\n[start]", "effector should be as long as the goal"},
      {"[start]", "effector = [\"rail\"]\n[start]", "or the goal has it too"},
      {"[start]", "effector_clearance = 1\n[start]", "given only with an effector"},
      {"slider.xml", "missing.xml", "missing.xml: No such file"},
      {"[start]", "task = \"grid\"\n[start]", "a file of options; give it with --config"},
      {"[start]", "[start", "reach.toml: line 4"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { load(replaced(kTask, fault[0], fault[1])); },
                ThrowsMessage<InputError>(HasSubstr(fault[2])));
  }
  EXPECT_THAT([&] { load(kTask, replaced(kSlider, "ctrlrange=\"-1 1\"", "")); },
              ThrowsMessage<InputError>(HasSubstr("actuator push needs a ctrlrange")));
  EXPECT_THAT([&] { load(kTask, replaced(kSlider, "mass", "mas")); },
              ThrowsMessage<InputError>(HasSubstr("'mas'")));
  EXPECT_THAT([&] { load(kTask, "\xFF\xFE<"); }, ThrowsMessage<InputError>(HasSubstr("UTF-16")));
  EXPECT_THAT([] { load_robot("ant-reacer"); },
              ThrowsMessage<InputError>(HasSubstr("did you mean ant-reacher?")));
}

TEST_F(TaskFile, StartsAndGoalsOutsideAJointsRangeAreRefused) {
  const std::string hinge = replaced(kSlider, R"(type="slide")", R"(range="-90 90")");
  const auto fault = [&](const std::string& from, const std::string& to) {
    return [=, this] { load(replaced(kTask, from, to), hinge); };
  };
  EXPECT_THAT(
      fault("[-0.1, 0.1]", "[-45, 0]"),
      ThrowsMessage<InputError>(testing::AllOf(
          HasSubstr("start.rail: -45 is outside the range of the joint rail, [-1.571, 1.571]"),
          HasSubstr(R"("-45 deg")"))));
  EXPECT_THAT(fault("[0.5, 1]", "[0.5, 60]"),
              ThrowsMessage<InputError>(HasSubstr("60 is outside")));
  EXPECT_THAT(fault("[0.5, 1]", "[0.5, 1]\ntest_range = 2"),
              ThrowsMessage<InputError>(HasSubstr("2 is outside")));
  EXPECT_NO_THROW(fault("[0.5, 1]", R"([0.5, "90 deg"])")());
}

TEST_F(TaskFile, ReadsTheSameAsEditorsSaveIt) {
  const std::vector<Vector> expected = play(load(kTask).task, {-1}, 3);
  std::string windows = "\xEF\xBB\xBF";
  std::string utf16 = "\xFF\xFE";
  for (const char letter : kTask) {
    windows += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
    utf16 += {letter, '\0'};
  }
  for (const std::string& text : {windows, utf16, replaced(kTask, " = 30", "\u00A0= 3e1")}) {
    EXPECT_EQ(play(load(text).task, {-1}, 3), expected);
  }
}

TEST_F(TaskFile, ASiteJoinsTheStateAndIsUpToDate) {
  const Robot robot = load(replaced(kTask, "\"rail\"", "\"flag.x\""));
  EXPECT_THAT(robot.state_names, ElementsAre("rail", "rail_velocity", "flag.x"));
  for (const Vector& state : play(robot.task, {1}, 5)) EXPECT_NEAR(state[2], state[0] + 2, 1e-6);
}

TEST_F(TaskFile, AnEffectorHasTheAxesOfTheGoal) {
  const std::string model =
      replaced(kSlider, "<worldbody>", R"(<worldbody><site name="hand" pos="7 8 9"/>)");
  const Robot robot =
      load("effector = \"hand\"\n" + replaced(kTask, "\"rail\"", "\"flag.x\""), model);
  EXPECT_THAT(robot.state_names, ElementsAre("rail", "rail_velocity", "flag.x", "hand.x"));
  EXPECT_THAT(robot.task.effector, ElementsAre(3));
  EXPECT_EQ(starts(robot.task)[0].state[3], 7);
}

TEST_F(TaskFile, EpisodesEndOnSuccessOrOnLeavingTheAliveRanges) {
  const Task task = load(kTask + "[alive]\nrail = [-0.5, inf]\n").task;
  EXPECT_GE(play(task, {1}, 30, Ending::kSuccess).back()[0], 0.3);
  EXPECT_LT(play(task, {-1}, 30, Ending::kTerminated).back()[0], -0.5);
}

TEST_F(TaskFile, AKeyframeGivesWhatTheStartLeavesOut) {
  const Task task = load("keyframe = \"rolling\"\n" + kTask,
                         replaced(kSlider, "<actuator>",
                                  "<keyframe><key name='rolling' qvel='3'/></keyframe><actuator>"))
                        .task;
  EXPECT_EQ(starts(task)[0].state[1], 3);
}

const std::string kWalker = R"(<mujoco><worldbody><site name="post"/>
  <body name="torso"><freejoint name="root"/><geom size="0.1"/><site name="nose"/>
  <body><joint name="rail"/><geom size="0.1"/></body></body></worldbody>
  <actuator><motor joint="rail" ctrlrange="-1 1"/></actuator></mujoco>)";

TEST_F(TaskFile, AFreeBodyHasAHeadingUnderEitherName) {
  const Robot robot = load(replaced(kTask, "\"rail\"", "\"torso.y\""), kWalker);
  const Heading& heading = robot.task.heading;
  EXPECT_EQ(robot.state_names.at(robot.task.goal.coordinates[0].index), "root.y");
  EXPECT_EQ(robot.state_names.at(heading.position), "root.x");
  EXPECT_EQ(robot.state_names.at(heading.orientation), "root.qw");
  EXPECT_EQ(robot.state_names.at(heading.velocity), "root.vx");
  EXPECT_TRUE(load(kTask, replaced(kWalker, "joint=\"rail\"", "site='nose'")).task.heading.known());
}

TEST_F(TaskFile, AnActuatorMayHaveSeveralControls) {
  const std::string head = "<body><joint name='neck' type='ball'/><geom size='0.1'/></body></body>";
  const std::string servo = "<actuator><orientation joint='neck' kp='1' ctrlrange='-1 1'/>";
  const Task task =
      load(kTask, replaced(replaced(kWalker, "</body>", head), "<actuator>", servo)).task;
  EXPECT_EQ(task.action_bounds.size(), 4);
  EXPECT_TRUE(task.heading.known());
}

TEST_F(TaskFile, ThereIsNoHeadingWhereTheWorldHasADirection) {
  EXPECT_FALSE(load(kTask).task.heading.known());
  EXPECT_FALSE(load(replaced(kTask, "\"rail\"", "\"nose.x\""), kWalker).task.heading.known());
  const std::vector<std::array<std::string, 2>> changes = {
      {"<actuator>", "<option gravity='1 0 -9'/><actuator>"},
      {"<actuator>", "<option wind='0 2 0'/><actuator>"},
      {"joint=\"rail\"", "joint='root'"},
      {"joint=\"rail\"", "site='nose' refsite='post'"},
      {"</worldbody>", "<body><freejoint/><geom size='0.1'/></body></worldbody>"}};
  for (const auto& [from, to] : changes) {
    EXPECT_FALSE(load(kTask, replaced(kWalker, from, to)).task.heading.known()) << to;
  }
}

TEST_F(TaskFile, AWalkersSavedPolicyKeepsItsHeading) {
  const Task task = mujoco_task("ant-four-rooms");
  Agent agent(task);
  agent.save_policy(folder_ / "policy");
  Policy loaded = Policy::load(folder_ / "policy");
  Policy original = agent.policy();
  const Vector state = play(task, {1, 0, 1, 0, 1, 0, 1, 0}, 2).back();
  const Vector goal{4, 4, 0.5F};
  EXPECT_EQ(loaded.space().levels[0].view.find<OwnFrame>()->heading.orientation, 3);
  EXPECT_TRUE(std::ranges::equal(loaded.act(state, goal), original.act(state, goal)));
}

TEST_F(TaskFile, ItsCopyWorksAfterAMove) {
  const Robot robot = load(replaced(kTask, "0.1]", "0.123456789012345]"));
  const Robot copy = moved(robot);
  EXPECT_EQ(robot.files[1].bytes, kSlider);
  EXPECT_EQ(copy.task.name, "reach");
  EXPECT_EQ(play(copy.task, {-1}, 5), play(robot.task, {-1}, 5));
  EXPECT_EQ(copy.files[0].bytes, robot.files[0].bytes);
}

TEST_F(TaskFile, ItsCopyKeepsMeshesAndIncludedFiles) {
  write("mine/parts/block.obj",
        "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  write("mine/assets.xml", "<mujoco><asset><mesh file='parts/block.obj'/></asset></mujoco>");
  const Robot robot =
      load(kTask, replaced(replaced(kSlider, "size=\"0.1\"", "type='mesh' mesh='block'"),
                           "<actuator>", "<include file='assets.xml'/><actuator>"));
  const Robot copy = moved(robot);
  EXPECT_EQ(play(copy.task, {-1}, 5), play(robot.task, {-1}, 5));
  EXPECT_EQ(copy.files[1].bytes, robot.files[1].bytes);
}

class Instability : public TaskFile {
 protected:
  // The simulator fails in silence, and then serves as well as a fresh one.
  void expect_reported(const Task& task) {
    const fs::path before = fs::current_path();
    fs::current_path(folder_);
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const auto environment = task.make_environment();
    Vector state, goal;
    environment->reset({1, 0, true}, state, goal);
    Ending ending = Ending::kNone;
    for (int step = 0; step < 30 && ending == Ending::kNone; ++step) {
      ending = environment->step({-1}, state);
    }
    EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
    EXPECT_FALSE(fs::exists("MUJOCO_LOG.TXT"));
    fs::current_path(before);
    EXPECT_EQ(ending, Ending::kUnstable);
    environment->reset({1, 0, true}, state, goal);
    EXPECT_EQ(environment->step({0}, state), Ending::kNone);
    EXPECT_EQ(state, play(task, {0}, 1).back());
  }
};

TEST_F(Instability, AnExplosionIsReported) {
  expect_reported(load(kTask, replaced(kSlider, "ctrlrange", "gear='1e12' ctrlrange")).task);
}

TEST_F(Instability, RunningOutOfMemoryIsReported) {
  std::string crowd = "<size memory='16K'/><worldbody>";
  for (int i = 0; i < 200; ++i) crowd += "<geom size='0.1' pos='-0.6 0 0'/>";
  expect_reported(load(kTask, replaced(kSlider, "<worldbody>", crowd)).task);
}

TEST(Pendulum, IsLearned) {
  Agent agent(mujoco_task("pendulum"), {.seed = 1, .threads = 1});
  const Summary summary = agent.train({.max_steps = 50'000, .target_success = 0.8});
  EXPECT_TRUE(summary.solved);
  EXPECT_GE(summary.success_rate, 0.7);
}

TEST(Robots, ResumeInMidEpisodeIsExactOnAnyNumberOfThreads) {
  const auto budget = [](int steps) {
    return Budget{.max_steps = steps, .target_success = kNever};
  };
  Task task = mujoco_task("ur5-reacher");
  task.step_limit = 50;
  const fs::path path = fs::path(testing::TempDir()) / "ur5.checkpoint";
  Agent whole(task, {.threads = 1});
  whole.train(budget(1500));
  whole.save_checkpoint(path);
  whole.train(budget(2000));
  Agent resumed(task, {.threads = 2});
  resumed.load_checkpoint(path);
  resumed.train(budget(2000));
  const std::vector<Vector> states = {starts(task)[0].state};
  EXPECT_EQ(resumed.values(states, {1, 0, 0}), whole.values(states, {1, 0, 0}));
  fs::remove(path);
}

#endif

}  // namespace
}  // namespace hindsight::hac

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <hindsight/app/plan/robot_source.h>
#include <hindsight/hac/mujoco/robot.h>

namespace hindsight::app {
namespace {

constexpr float kBodyRadius = 0.45F;

// From above if goals and subgoals begin with the same place on the floor.
Scene scene_of(const hac::Robot& robot) {
  const hac::Task& task = robot.task;
  const hac::Projection& subgoal = task.subgoal.size() > 0 ? task.subgoal : task.goal;
  if (robot.walls.empty() || !task.goal.starts_with_location() || !subgoal.starts_with_location() ||
      !std::equal(robot.goal_names.begin(), robot.goal_names.begin() + 2,
                  robot.subgoal_names.begin())) {
    return NoMap{robot.goal_names, robot.subgoal_names};
  }
  WorldScene scene{.body_radius = kBodyRadius,
                   .state = {task.goal.coordinates[0].index, task.goal.coordinates[1].index}};
  const auto show = [&bounds = scene.bounds](const Rectangle& part) {
    bounds = {std::min(bounds.left, part.left), std::min(bounds.bottom, part.bottom),
              std::max(bounds.right, part.right), std::max(bounds.top, part.top)};
  };
  const hac::Interval& x = robot.goal_ranges[0];
  const hac::Interval& y = robot.goal_ranges[1];
  scene.bounds = {x.low, y.low, x.high, y.high};
  for (const hac::Robot::Wall& wall : robot.walls) {
    show(scene.walls.emplace_back(Rectangle{wall.x.low, wall.y.low, wall.x.high, wall.y.high}));
  }
  return scene;
}

}  // namespace

LoadedTask RobotSource::load(const RunRequest& asked) {
  const Assignment& named = *asked.find("task");
  const bool built_in = std::ranges::count(hac::kRobotNames, named.value) > 0;
  hac::Robot robot = hac::load_robot(built_in ? std::filesystem::path(named.value) : named.path());
  LoadedTask loaded{.task = robot.task, .scene = scene_of(robot)};
  if (built_in) return loaded;
  loaded.notes.push_back(fmt::format("state: {}", fmt::join(robot.state_names, ", ")));
  loaded.stored_as = hac::Robot::kTaskFile;
  for (hac::Robot::File& file : robot.files) {
    loaded.attachments.push_back({std::move(file.name), std::move(file.bytes)});
  }
  return loaded;
}

}  // namespace hindsight::app

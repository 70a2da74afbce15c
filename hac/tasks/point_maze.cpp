#include <algorithm>
#include <cmath>
#include <memory>
#include <string>

#include <fmt/format.h>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/tasks/maze.h>
#include <hindsight/hac/tasks/point_maze.h>

namespace hindsight::hac {
namespace {

constexpr double kMass = 4.18879;
constexpr double kTimeStep = 0.01;
constexpr double kTopSpeed = 5;
// Along a diagonal, with the push of one step on top of the top speed.
constexpr double kLongestStep = 0.075;

// The named mazes allow 42 to 55 steps for each metre of their longest path.
constexpr int kStepsPerMetre = 50;
constexpr int kFewestSteps = 300;

class PointMaze final : public Environment<Vector> {
 public:
  explicit PointMaze(std::shared_ptr<const Maze> maze) : maze_(std::move(maze)) {}

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    Random random(episode.seed);
    const auto [start, end] = maze_->draw(random);
    ball_ = {.position = start};
    goal_ = end;
    goal.assign(goal_.begin(), goal_.end());
    observe(state);
  }

  Ending step(const Vector& action, Vector& state) override {
    auto& [position, velocity] = ball_;
    const Maze::Pair before = position;
    for (int axis = 0; axis < 2; ++axis) {
      const double momentum = kMass * std::clamp(velocity[axis], -kTopSpeed, kTopSpeed);
      velocity[axis] = (momentum + std::clamp(action[axis], -1.0F, 1.0F)) / (kMass + kTimeStep);
      position[axis] += kTimeStep * velocity[axis];
    }
    const Ending ending = maze_->collide(ball_, before);
    observe(state);
    return Maze::at_goal(position, goal_) ? Ending::kSuccess : ending;
  }

 private:
  void observe(Vector& state) const {
    const auto& [position, velocity] = ball_;
    state.assign({static_cast<float>(position[0]), static_cast<float>(position[1]),
                  static_cast<float>(velocity[0]), static_cast<float>(velocity[1])});
  }

  std::shared_ptr<const Maze> maze_;
  Maze::Ball ball_;
  Maze::Pair goal_{};
};

}  // namespace

std::array<float, 2> cell_centre(const Map& map, Cell cell) {
  const auto [side, left, bottom] =
      map.frame().value_or(MapFrame{1, -map.width() / 2.0, -map.height() / 2.0});
  return {static_cast<float>(left + (cell.x + 0.5) * side),
          static_cast<float>(bottom + (map.height() - cell.y - 0.5) * side)};
}

Task point_maze(const Map& map, std::optional<int> step_limit) {
  const std::shared_ptr<const Maze> maze = map.frame() ? floor_plan(map) : block_maze(map);
  const Maze::Measures measures = maze->measures();
  if (step_limit && *step_limit * kLongestStep < measures.shortest_path) {
    throw InputError(
        fmt::format("step_limit is {}, but even at top speed the shortest path to a goal takes "
                    "over {:.0f} steps",
                    *step_limit, std::floor(measures.shortest_path / kLongestStep)));
  }
  Task task;
  task.name = "point-maze";
  task.step_limit = step_limit.value_or(static_cast<int>(
      std::clamp<double>(kStepsPerMetre * measures.longest_path, kFewestSteps, kMaxStepLimit)));
  task.max_steps =
      static_cast<std::int64_t>(std::clamp(2000 * measures.area * measures.longest_path, 2e5, 1e8));
  task.validation_episodes = 300;
  // A validation that fails plays whole episodes.
  task.validation_interval = std::max<std::int64_t>(task.validation_interval, task.step_limit);
  task.make_environment = [maze] { return std::make_unique<PointMaze>(maze); };
  task.state_size = 4;
  task.action_bounds = {{-1, 1}, {-1, 1}};

  task.state_bounds = {measures.x, measures.y, {-kTopSpeed, kTopSpeed}, {-kTopSpeed, kTopSpeed}};
  task.goal.region = Projection::Region::kBall;
  for (int axis = 0; axis < 2; ++axis) {
    task.goal.coordinates.push_back({.index = axis,
                                     .tolerance = Maze::kTolerance,
                                     .location = true,
                                     .bounds = task.state_bounds[axis],
                                     .speed = kTopSpeed * kTimeStep});
  }
  return task;
}

std::optional<NamedMaze> named_maze(std::string_view name) {
  if (name == "u") {
    return NamedMaze{parse_map("#####\n"
                               "#...#\n"
                               "###.#\n"
                               "#...#\n"
                               "#####\n"),
                     300};
  }
  if (name == "medium") {
    return NamedMaze{parse_map("########\n"
                               "#..##..#\n"
                               "#..#...#\n"
                               "##...###\n"
                               "#..#...#\n"
                               "#.#..#.#\n"
                               "#...#..#\n"
                               "########\n"),
                     600};
  }
  if (name == "large") {
    return NamedMaze{parse_map("############\n"
                               "#....#.....#\n"
                               "#.##.#.#.#.#\n"
                               "#......#...#\n"
                               "#.####.###.#\n"
                               "#..#.#.....#\n"
                               "##.#.#.#.###\n"
                               "#..#...#...#\n"
                               "############\n"),
                     800};
  }
  return std::nullopt;
}

Task point_maze(std::string_view name) {
  const std::optional<NamedMaze> maze = named_maze(name);
  if (!maze) throw InputError("map is " + std::string(name) + "; expected u, medium or large");
  return point_maze(maze->map, maze->step_limit);
}

}  // namespace hindsight::hac

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>

#include <hindsight/common/maps/map_graph.h>
#include <hindsight/common/support/error.h>
#include <hindsight/hac/tasks/point_maze.h>

namespace hindsight::hac {
namespace {

constexpr double kMass = 4.18879;
constexpr double kTimeStep = 0.01;
constexpr double kTopSpeed = 5;
constexpr double kRadius = 0.1;
constexpr double kScatter = 0.25;
constexpr float kTolerance = 0.45F;

// The named mazes allow 42 to 55 steps for each move of their longest path.
constexpr int kStepsPerMove = 50;
constexpr int kFewestSteps = 300;
constexpr int kMaxFreeCells = 65'535;

struct Maze {
  explicit Maze(const Map& drawn) : map(drawn.with_border()), graph(map), endpoints(map, graph) {}

  Map map;
  MapGraph graph;
  Endpoints endpoints;
};

class PointMaze final : public Environment<Vector> {
 public:
  explicit PointMaze(std::shared_ptr<const Maze> maze) : maze_(std::move(maze)) {}

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    Random random(episode.seed);
    const auto [start, end] = maze_->endpoints.draw(random);
    position_ = near(start, random);
    goal_ = near(end, random);
    velocity_ = {};
    goal.assign(goal_.begin(), goal_.end());
    observe(state);
  }

  Ending step(const Vector& action, Vector& state) override {
    for (int axis = 0; axis < 2; ++axis) {
      const double momentum = kMass * std::clamp(velocity_[axis], -kTopSpeed, kTopSpeed);
      velocity_[axis] = (momentum + std::clamp(action[axis], -1.0F, 1.0F)) / (kMass + kTimeStep);
      position_[axis] += kTimeStep * velocity_[axis];
    }
    const Cell cell = cell_at(position_);
    // Faces before corners, or a ball that slides along a wall would catch on its joints.
    for (const Cell move : kMoves) collide({cell.x + move.x, cell.y + move.y});
    for (const int dx : {-1, 1}) {
      for (const int dy : {-1, 1}) collide({cell.x + dx, cell.y + dy});
    }
    observe(state);

    const double dx = position_[0] - goal_[0];
    const double dy = position_[1] - goal_[1];
    if (dx * dx + dy * dy <= kTolerance * kTolerance) return Ending::kSuccess;
    return maze_->map.at(cell) == Tile::kHole ? Ending::kTerminated : Ending::kNone;
  }

 private:
  using Pair = std::array<double, 2>;

  Pair near(int index, Random& random) const {
    const auto [x, y] = cell_centre(maze_->map, maze_->graph.cell(index));
    return {x + random.uniform(-kScatter, kScatter), y + random.uniform(-kScatter, kScatter)};
  }

  // The ball is inside the border, so the casts round down.
  Cell cell_at(const Pair& point) const {
    return {static_cast<int>(point[0] + maze_->map.width() / 2.0),
            static_cast<int>(maze_->map.height() / 2.0 - point[1])};
  }

  // Pushes the ball out of a wall's square, and takes away its speed into it.
  void collide(Cell cell) {
    if (maze_->map.at(cell) != Tile::kWall) return;
    const auto centre = cell_centre(maze_->map, cell);
    Pair away{};
    for (int axis = 0; axis < 2; ++axis) {
      const double offset = position_[axis] - centre[axis];
      away[axis] = offset - std::clamp(offset, -0.5, 0.5);
    }
    const double square = away[0] * away[0] + away[1] * away[1];
    if (square >= kRadius * kRadius || square == 0) return;
    const double distance = std::sqrt(square);
    const double inward =
        std::min((velocity_[0] * away[0] + velocity_[1] * away[1]) / distance, 0.0);
    for (int axis = 0; axis < 2; ++axis) {
      position_[axis] += away[axis] / distance * (kRadius - distance);
      velocity_[axis] -= away[axis] / distance * inward;
    }
  }

  void observe(Vector& state) const {
    state.assign({static_cast<float>(position_[0]), static_cast<float>(position_[1]),
                  static_cast<float>(velocity_[0]), static_cast<float>(velocity_[1])});
  }

  std::shared_ptr<const Maze> maze_;
  Pair position_{};
  Pair velocity_{};
  Pair goal_{};
};

}  // namespace

std::array<float, 2> cell_centre(const Map& map, Cell cell) {
  return {cell.x + 0.5F - map.width() / 2.0F, map.height() / 2.0F - cell.y - 0.5F};
}

Task point_maze(const Map& map, std::optional<int> step_limit) {
  check_range("the number of the map's free cells", std::ranges::count_if(map.tiles(), is_free),
              Range::closed(0, kMaxFreeCells));
  const auto maze = std::make_shared<const Maze>(map);
  const int longest_path = maze->graph.diameter();
  Task task;
  task.name = "point-maze";
  task.step_limit = step_limit.value_or(std::max(kFewestSteps, kStepsPerMove * longest_path));
  task.max_steps = std::clamp<std::int64_t>(std::int64_t{2000} * maze->graph.size() * longest_path,
                                            200'000, 20'000'000);
  task.validation_episodes = 300;
  // A validation that fails plays whole episodes.
  task.validation_interval = std::max<std::int64_t>(task.validation_interval, task.step_limit);
  task.make_environment = [maze] { return std::make_unique<PointMaze>(maze); };
  task.state_size = 4;
  task.action_bounds = {{-1, 1}, {-1, 1}};

  const float x = maze->map.width() / 2.0F - 1;
  const float y = maze->map.height() / 2.0F - 1;
  task.state_bounds = {{-x, x}, {-y, y}, {-kTopSpeed, kTopSpeed}, {-kTopSpeed, kTopSpeed}};
  task.goal.region = Projection::Region::kBall;
  for (int axis = 0; axis < 2; ++axis) {
    task.goal.coordinates.push_back({.index = axis,
                                     .tolerance = kTolerance,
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

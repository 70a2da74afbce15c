#include <hindsight/common/maps/map_graph.h>
#include <hindsight/hac/tasks/maze.h>
#include <hindsight/hac/tasks/point_maze.h>

namespace hindsight::hac {
namespace {

constexpr double kScatter = 0.25;
constexpr int kMaxFreeCells = 65'535;

class BlockMaze final : public Maze {
 public:
  explicit BlockMaze(const Map& map)
      : map_(map.with_border()), graph_(map_), endpoints_(map_, graph_) {}

  Measures measures() const override {
    const float x = map_.width() / 2.0F - 1;
    const float y = map_.height() / 2.0F - 1;
    return {.x = {-x, x},
            .y = {-y, y},
            .area = static_cast<double>(graph_.size()),
            .longest_path = static_cast<double>(graph_.diameter()),
            // A metre gains at most two moves, and the ball may stop in a cell next to the goal's.
            .shortest_path = (endpoints_.shortest(graph_) - 4) / 2.0};
  }

  std::pair<Pair, Pair> draw(Random& random) const override {
    const auto [start, goal] = endpoints_.draw(random);
    return {near(start, random), near(goal, random)};
  }

  Ending collide(Ball& ball, const Pair& /*before*/) const override {
    // The ball is inside the border, so the casts round down.
    const Cell cell{static_cast<int>(ball.position[0] + map_.width() / 2.0),
                    static_cast<int>(map_.height() / 2.0 - ball.position[1])};
    // Faces before corners, or a ball that slides along a wall would catch on its joints.
    for (const Cell move : kMoves) leave(ball, {cell.x + move.x, cell.y + move.y});
    for (const int dx : {-1, 1}) {
      for (const int dy : {-1, 1}) leave(ball, {cell.x + dx, cell.y + dy});
    }
    return map_.at(cell) == Tile::kHole ? Ending::kTerminated : Ending::kNone;
  }

 private:
  Pair near(int index, Random& random) const {
    const auto [x, y] = cell_centre(map_, graph_.cell(index));
    return {x + random.uniform(-kScatter, kScatter), y + random.uniform(-kScatter, kScatter)};
  }

  void leave(Ball& ball, Cell cell) const {
    if (map_.at(cell) != Tile::kWall) return;
    const auto [x, y] = cell_centre(map_, cell);
    const Pair away = away_from_square(ball.position, {x, y}, 1);
    const double square = dot(away, away);
    if (square > 0 && square < kRadius * kRadius) ball.leave_wall(away);
  }

  Map map_;
  MapGraph graph_;
  Endpoints endpoints_;
};

}  // namespace

std::shared_ptr<const Maze> block_maze(const Map& map) {
  check_range("the number of the map's free cells", std::ranges::count_if(map.tiles(), is_free),
              Range::closed(0, kMaxFreeCells));
  return std::make_shared<BlockMaze>(map);
}

}  // namespace hindsight::hac

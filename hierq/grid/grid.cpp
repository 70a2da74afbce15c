#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <hindsight/common/hierarchy/hierarchy.h>
#include <hindsight/common/support/error.h>
#include <hindsight/hierq/grid/layout.h>

namespace hindsight::hierq {
namespace {

using Pairs = std::vector<std::pair<int, int>>;

class GridEnvironment final : public Environment<int> {
 public:
  // Plays `pairs` in turn if there are any, and otherwise draws its own.
  GridEnvironment(std::shared_ptr<const GridLayout> layout, std::shared_ptr<const Pairs> pairs)
      : layout_(std::move(layout)), pairs_(std::move(pairs)) {}

  void reset(const EpisodeKey& episode, int& state, int& goal) override {
    random_ = Random(episode.seed);
    std::tie(state_, goal_) =
        pairs_ ? (*pairs_)[episode.index % pairs_->size()] : layout_->endpoints.draw(random_);
    state = state_;
    goal = goal_;
  }

  Ending step(const int& action, int& state) override {
    if (action < 0 || action > 3) check_range("action", action, Range::closed(0, 3));
    if (layout_->is_hole(state_)) throw InputError("the episode ended in a hole; reset it");
    const double slip = layout_->options.slip;
    const int move =
        slip > 0 && random_.chance(slip) ? (action + 1 + random_.below(3)) % 4 : action;
    state = state_ = layout_->moves[state_][move];
    if (state_ == goal_) return Ending::kSuccess;
    return layout_->is_hole(state_) ? Ending::kTerminated : Ending::kNone;
  }

  std::optional<double> shortest_steps() const override {
    return layout_->graph.distance(state_, goal_);
  }

 private:
  std::shared_ptr<const GridLayout> layout_;
  std::shared_ptr<const Pairs> pairs_;
  Random random_;
  int state_ = 0;
  int goal_ = 0;
};

// Several times the longest path. Slips slow progress, and holes make long detours worth while.
int default_step_limit(const GridLayout& layout) {
  const double slip = layout.options.slip;
  const double progress_per_step = std::max(std::abs(1 - slip * 4 / 3), 0.1);
  const double least = slip > 0 && !layout.holes.empty() ? 1000 : 100;
  const double steps = std::max(4.0 * layout.diameter, least) / progress_per_step;
  return static_cast<int>(std::min<double>(std::ceil(steps), kMaxStepLimit));
}

// Slips put the usual targets out of reach, or make them too easy.
std::string derive_target(const GridLayout& layout, TaskTerms& terms) {
  constexpr double kShareOfBest = 0.95;
  constexpr double kPathSlack = 1.10;
  const auto rounded = [](double value) { return std::max(std::round(value * 1e3), 1.0) / 1e3; };
  const Optimum best = find_optimum(layout);
  const double rate = std::max(best.success_rate, 1e-6);
  terms.target.success = rounded(kShareOfBest * rate);
  // Enough for a standard error near 1% of the best rate.
  terms.validation_episodes = static_cast<int>(std::clamp(1e4 * (1 - rate) / rate, 1e3, 5e4));
  std::string note =
      fmt::format("with this slip, the best possible success rate is {:.1f}%", 100 * rate);
  if (!layout.holes.empty()) return note;
  terms.target.path_ratio = rounded(kPathSlack * best.path_ratio);
  return fmt::format("{}, in {:.1f} steps on average", note, best.mean_steps);
}

// A region is learned only once an episode starts in it. While small ones are missing, the true
// rate hovers about 0.99, and one lucky validation would end the run below it.
std::string ask_for_every_region(TaskTerms& terms) {
  terms.target.success = 0.997;
  terms.validation_episodes = 2000;
  return "the target is above the usual 99%, so that small regions are not left out";
}

bool starts_in_many_regions(const GridLayout& layout) {
  const auto [lowest, highest] = std::ranges::minmax(
      layout.endpoints.starts(), {}, [&](int start) { return layout.graph.region(start); });
  return layout.graph.region(lowest) != layout.graph.region(highest);
}

// Before the graph is built, which would keep the user waiting for the refusal.
Map within_limit(Map map) {
  const double states = std::ssize(map.tiles()) - std::ranges::count(map.tiles(), Tile::kWall);
  if (states <= kMaxStates) return map;
  throw InputError(fmt::format(
      "the map's {} states may need {:.0f} GB of memory, and whatever max_memory is, HierQ takes "
      "at most {} states",
      states, states * states * sizeof(float) / 1e9, kMaxStates));
}

Task task_on(const std::shared_ptr<const GridLayout>& layout,
             const std::shared_ptr<const Pairs>& pairs) {
  Task task = discrete_task(layout->states(), kMoves.size(), *layout->options.step_limit,
                            [=] { return std::make_unique<GridEnvironment>(layout, pairs); });
  task.name = "grid";
  task.diameter = layout->diameter;
  task.deterministic = layout->options.slip == 0;
  if (task.deterministic) {
    task.target = {.success = 0.99, .path_ratio = 1.10};
    task.validation_episodes = 500;
    if (starts_in_many_regions(*layout)) task.calibrate = ask_for_every_region;
  } else {
    task.calibrate = [layout](TaskTerms& terms) { return derive_target(*layout, terms); };
  }
  return task;
}

}  // namespace

Map four_rooms() {
  return parse_map(R"(
      #############
      #.....#.....#
      #.....#.....#
      #...........#
      #.....#.....#
      #.....#.....#
      ##.####.....#
      #.....###.###
      #.....#.....#
      #.....#.....#
      #...........#
      #.....#.....#
      #############)");
}

void GridOptions::declare(OptionTable& table) {
  table.add("slip", slip, Range::closed(0, 1),
            "Share of moves that go in one of the other three directions");
  table.add("step_limit", step_limit, Range::closed(1, kMaxStepLimit), "Steps in an episode");
}

GridLayout::GridLayout(Map drawn, const GridOptions& chosen)
    : map(within_limit(std::move(drawn))),
      graph(map),
      endpoints(map, graph),
      options(validated(chosen)) {
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      if (map.at({x, y}) == Tile::kHole) holes.push_back({x, y});
    }
  }
  moves.resize(graph.size());
  for (int from = 0; from < graph.size(); ++from) {
    const Cell cell = graph.cell(from);
    std::ranges::transform(kMoves, moves[from].begin(), [&](Cell move) {
      return state({cell.x + move.x, cell.y + move.y}).value_or(from);
    });
  }
  diameter = graph.diameter();
  options.step_limit = options.step_limit.value_or(default_step_limit(*this));
}

std::optional<int> GridLayout::state(Cell cell) const {
  if (map.at(cell) == Tile::kWall) return std::nullopt;
  if (map.at(cell) != Tile::kHole) return graph.index(cell);
  const auto row_major = [](Cell hole) { return std::pair(hole.y, hole.x); };
  return graph.size() +
         (std::ranges::lower_bound(holes, row_major(cell), {}, row_major) - holes.begin());
}

Grid::Grid(Map map, const GridOptions& options)
    : layout_(std::make_shared<GridLayout>(std::move(map), options)) {}

const Map& Grid::map() const { return layout_->map; }
const GridOptions& Grid::options() const { return layout_->options; }
int Grid::states() const { return layout_->states(); }
std::optional<int> Grid::state(Cell cell) const { return layout_->state(cell); }
Task Grid::task() const { return task_on(layout_, nullptr); }
Optimum Grid::optimum() const { return find_optimum(*layout_); }

Cell Grid::cell(int state) const {
  StateSpace{states()}.check("state", state);
  const MapGraph& graph = layout_->graph;
  return layout_->is_hole(state) ? layout_->holes[state - graph.size()] : graph.cell(state);
}

ScenarioTask Grid::scenario(std::span<const ScenarioRow> rows) const {
  const MapGraph& graph = layout_->graph;
  const auto fits = [&](const ScenarioRow& row) {
    return row.map_width == map().width() && row.map_height == map().height();
  };
  auto pairs = std::make_shared<Pairs>();
  for (const ScenarioRow& row : rows) {
    const int start = graph.index(row.start);
    const int goal = graph.index(row.goal);
    if (!fits(row) || start == MapGraph::kNone || goal == MapGraph::kNone) continue;
    if (start != goal && graph.region(start) == graph.region(goal))
      pairs->emplace_back(start, goal);
  }
  if (!rows.empty() && std::ranges::none_of(rows, fits)) {
    throw InputError(fmt::format("the scenario is for a map of {} x {}, but this one is {} x {}",
                                 rows[0].map_width, rows[0].map_height, map().width(),
                                 map().height()));
  }
  if (pairs->empty()) {
    throw InputError("no row of the scenario has two different free cells that a path joins");
  }
  const int episodes = static_cast<int>(pairs->size());
  return {task_on(layout_, pairs), episodes, static_cast<int>(rows.size()) - episodes};
}

}  // namespace hindsight::hierq

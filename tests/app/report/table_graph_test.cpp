#include <limits>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <hindsight/app/report/table/route_tree.h>
#include <hindsight/app/report/table/table_graph.h>

namespace hindsight::app {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::SizeIs;
using Kind = TableGraph::Kind;
using Point = TableGraph::Point;

constexpr float kNoRoute = -std::numeric_limits<float>::infinity();

// A table with cells of side 1, or of a sixth of a turn along a first axis that is an angle.
struct Table {
  static hac::Lattice lattice(int axes, bool angle) {
    hac::Space space{.levels = {{}, {}}};
    for (int i = 0; i < axes; ++i) {
      space.levels[0].goal.coordinates.push_back({i, 0.1F, i == 0 && angle});
    }
    space.levels[1].goal = space.levels[0].goal;
    space.levels[1].choices.radius.assign(axes, hac::Lattice::kReach);
    return {space, 1};
  }

  explicit Table(int axes = 2, bool angle = false) : atlas(lattice(axes, angle)) {
    for (int i = 0; i < axes; ++i) tracks.push_back({"", {}, {Track::Part{i}, Track::Part{i}}});
  }

  // One step to each place.
  void walk(const std::vector<hac::Place>& places) {
    int from = hac::Cells::kNone;
    for (const hac::Place& place : places) {
      const int to = atlas.visit(place, 1, ++steps);
      if (from != hac::Cells::kNone) atlas.cross(from, to);
      from = to;
    }
  }

  void fail(const hac::Place& from, const hac::Place& to, float weight) {
    const hac::Cells& cells = atlas.cells();
    atlas.moves().fail(atlas.moves().graph().find(cells.find(from), cells.find(to)), weight);
  }

  TableGraph graph(int most = TableGraph::kMostSquares) const { return {atlas, tracks, 1, most}; }

  hac::Atlas atlas;
  std::vector<Track> tracks;
  int steps = 0;
};

// Three cells in a row, found from right to left.
Table corridor() {
  Table table;
  table.walk({{0.5, 0.5}, {-0.5, 0.25}, {-1.5, 0.5}});
  return table;
}

TEST(TableGraph, HasVisitedCellsInOrderAndEachKindOfMove) {
  Table table = corridor();
  table.fail({0.5, 0.5}, {0.5, 1.5}, 100);
  table.fail({-0.5, 0.5}, {-0.5, -0.5}, 0.01F);
  const TableGraph graph = table.graph();
  EXPECT_THAT(graph.squares(),
              ElementsAre(FieldsAre(Point{8, 8}, 16, 1), FieldsAre(Point{-8, 4}, 16, 2),
                          FieldsAre(Point{-24, 8}, 16, 3)));
  EXPECT_THAT(graph.moves(), ElementsAre(FieldsAre(Kind::kKnown, 1, Point{16, 4}),
                                         FieldsAre(Kind::kKnown, 2, Point{16, -4}),
                                         FieldsAre(Kind::kFailed, 1, Point{0, -16}),
                                         FieldsAre(Kind::kBlocked, 0, Point{0, 16})));
}

TEST(TableGraph, ShowsThePartsOfAHalvedCell) {
  Table table = corridor();
  table.atlas.refine(0);
  table.walk({{0.25, 0.75}});
  const TableGraph graph = table.graph();
  EXPECT_THAT(graph.squares(), SizeIs(3));
  EXPECT_THAT(graph.squares().back(), FieldsAre(Point{4, 12}, 8, 4));
  EXPECT_THAT(graph.moves(), SizeIs(1));
}

TEST(TableGraph, CellsShareSquaresAlongOtherAxesOrWhenTooMany) {
  Table cube(3);
  cube.walk({{0.5, 0.5, 0.5}, {0.5, 0.5, 1.5}, {1.5, 0.5, 1.5}});
  EXPECT_THAT(cube.graph().squares(), SizeIs(2));
  EXPECT_THAT(cube.graph().moves(), SizeIs(1));

  const Table table = corridor();
  EXPECT_THAT(table.graph(2).squares(),
              ElementsAre(FieldsAre(Point{8, 8}, 32, 1), FieldsAre(Point{-8, 4}, 32, 2)));
}

TEST(TableGraph, MovesGoTheShortWayRoundAnAngle) {
  Table ring(1, /*angle=*/true);
  ring.walk({{0.5}, {5.5}});
  EXPECT_THAT(ring.graph().moves(), ElementsAre(FieldsAre(Kind::kKnown, 1, Point{16, 0})));
}

TEST(TableGraph, ValuesNeedARouteThatIsKnownAndNotBlocked) {
  Table table = corridor();
  table.walk({{-1.5, 1.5}});
  const Vector goal{-1.5, 0.5};
  EXPECT_THAT(table.graph().values(goal), ElementsAre(-2, -1, 0, kNoRoute));
  EXPECT_THAT(table.graph().values({9, 9}), Each(kNoRoute));
  table.fail({0.5, 0.5}, {-0.5, 0.5}, 100);
  EXPECT_THAT(table.graph().values(goal), ElementsAre(kNoRoute, -1, 0, kNoRoute));
}

TEST(RouteTree, GivesTheActorsRoutesAndKeepsEachStopOnce) {
  Table table = corridor();
  table.walk({{-0.5, 1.5}, {-0.5, 0.25}});
  hac::TableActor actor(table.atlas.roadmap());
  const Vector goal{-1.5, 0.5};
  RouteTree tree(actor, table.atlas.cells(), goal);
  for (const Vector& state : {Vector{0.1, 0.1}, {-0.9, 1.9}, {-0.1, 0.9}, {7, 0}}) {
    std::vector<hac::Place> route;
    for (int stop = tree.add(state); stop != RouteTree::kEnd; stop = tree.stops()[stop].next) {
      route.push_back({tree.stops()[stop].subgoal[0], tree.stops()[stop].subgoal[1]});
    }
    EXPECT_EQ(route, actor.route(state, goal));
  }
  EXPECT_THAT(tree.stops(), SizeIs(4));
}

}  // namespace
}  // namespace hindsight::app

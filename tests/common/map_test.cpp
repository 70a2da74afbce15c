#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <hindsight/common/maps/map.h>
#include <hindsight/common/maps/map_graph.h>
#include <hindsight/common/maps/scenario.h>
#include <hindsight/common/support/error.h>
#include <hindsight/common/support/random.h>

#include "support/scratch.h"

namespace hindsight {
namespace {

using testing::HasSubstr;
using Lines = std::vector<std::string>;

const Lines kMaze = {"#######", "#..#..#", "##...##", "#..#..#", "#######"};
const Lines kOpenMaze = {"..#..", "#...#", "..#.."};

std::string join(const Lines& lines, const std::string& before = "",
                 const std::string& after = "\n") {
  std::string text;
  for (const std::string& line : lines) text.append(before).append(line).append(after);
  return text;
}

struct Form {
  std::string wall;
  std::string floor;
  std::string separator;
  std::string row_open;
  std::string row_close;
  std::string open;
  std::string close;

  Lines write(const Lines& maze) const {
    Lines lines;
    if (open == "header") {
      lines = {"type octile", "height " + std::to_string(maze.size()),
               "width " + std::to_string(maze[0].size()), "map"};
    } else if (!open.empty()) {
      lines = {open};
    }
    for (const std::string& row : maze) {
      std::string line;
      for (const char cell : row)
        line += (line.empty() ? "" : separator) + (cell == '#' ? wall : floor);
      lines.push_back(row_open + line.append(row_close));
    }
    if (!close.empty()) lines.push_back(close);
    return lines;
  }
};

const std::vector<Form> kForms = {
    {"#", "."},
    {"#", " "},
    {"w", " "},
    {"W", "f"},
    {"X", "F"},
    {"x", "o"},
    {"#", "O"},
    {"#", ".", " "},
    {"X", ".", ","},
    {"1", "0"},
    {"1", "0", ","},
    {"1", "0", ", ", "", ","},
    {"1", "0", ";"},
    {"1", "0", "\t"},
    {"1", "0", " "},
    {"\"1\"", "\"0\"", ","},
    {"1.000000e+00", "0.000000e+00", " "},
    {"1E+00", "0E+00", ","},
    {"1", "0", ",\t"},
    {"1", "0", ",", "", ";"},
    {"1", "0", ", ", "[", "],"},
    {"1", "0", ", ", "  [", "],  # a row", "MAZE = [", "]"},
    {"1.", "0.", " ", " [", "]", "array([", "])"},
    {"#", "F", "", "'", "',", "[", "]"},
    {"#", "F", "", "\"", "\","},
    {"#", "O", "", "", "\\"},
    {"#", "O", "", "    \"", R"(\\"+\)", "U_MAZE = \\"},
    {"w", ".", "", "", "", R"(layout = """\)", R"(""")"},
    {"@", ".", "", "", "", "header"},
    {"T", "G", "", "", "", "header"},
    {"O", "S", "", "", "", "header"},
    {"W", ".", "", "", "", "header"},
};

std::string as_utf16(const std::string& ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char symbol : ascii) bytes += {symbol, '\0'};
  return bytes;
}

std::vector<std::string> ways_to_save(const Lines& lines) {
  const std::string clean = join(lines);
  return {clean,
          clean.substr(0, clean.size() - 1),
          join(lines, "", "\r\n"),
          join(lines, "", "\r"),
          "\xEF\xBB\xBF" + clean,
          as_utf16(join(lines, "", "\r\n")),
          join(lines, "\t"),
          "\n \n" + clean + "\n\n",
          "```text\n" + clean + "```\n",
          "Here it is, 7 by 5:\n\n```\n" + clean + "```\n\nS is the start.\n",
          "My maze\n" + clean,
          "Room\n" + clean,
          "Cross\n\n" + clean,
          "Maze 1\n" + clean,
          "# rooms\n" + clean,
          "Labyrinthe à côté, v2 [draft]\n=======\n\n" + clean};
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::string read_back(const std::string& text, const MapOptions& options = {}) {
  try {
    return to_text(parse_map(text, options));
  } catch (const InputError& error) {
    return error.what();
  }
}

Map random_map(Random& random) {
  const int width = 1 + random.below(9);
  const int height = 1 + random.below(9);
  const int kinds = 2 + random.below(5);
  std::vector<Tile> tiles(width * height);
  for (Tile& tile : tiles) tile = static_cast<Tile>(random.below(kinds));
  tiles[random.below(width * height)] = random.chance(0.5) ? Tile::kFloor : Tile::kGoal;
  return {width, height, tiles};
}

TEST(MapReader, EveryFormSavedInEveryWayIsTheSameMaze) {
  for (const Lines& maze : {kMaze, kOpenMaze}) {
    for (const Form& form : kForms) {
      const Lines lines = form.write(maze);
      for (const std::string& text : ways_to_save(lines)) {
        EXPECT_EQ(read_back(text), join(maze)) << text;
      }
      if (form.floor == " " && maze == kOpenMaze) continue;  // ambiguous; see below
      for (const std::string& text : {join(lines, "    "), join(lines, "", "  \n")}) {
        EXPECT_EQ(read_back(text), join(maze)) << text;
      }
    }
  }
}

TEST(MapReader, MarksAreKeptInEitherCase) {
  EXPECT_EQ(read_back("SFFF\nFHFG\n"), "S...\n.H.G\n");
  EXPECT_EQ(read_back("sfff\nfhfg\n"), "S...\n.H.G\n");
  EXPECT_EQ(read_back("[\"SFFF\", \"FHFG\"]"), "S...\n.H.G\n");
  EXPECT_EQ(read_back("[[1, 'r', 0], [C, \"g\", 1]]"), "#S.\nCG#\n");
  EXPECT_EQ(read_back("1,r,0\nc,g,1"), "#S.\nCG#\n");
}

TEST(MapReader, SpacesBetweenCellsAreNoFloor) {
  EXPECT_EQ(read_back("# # # # #\n# S   G #\n# # # # #\n"), "#####\n#S.G#\n#####\n");
  EXPECT_EQ(read_back("# # #\n     \n# # #\n"), "#.#.#\n.....\n#.#.#\n");
}

TEST(MapReader, ASideWallMayHaveDoors) {
  EXPECT_EQ(read_back("#####\n  # #\n#   #\n# #  \n#####\n"),
            "#####\n..#.#\n#...#\n#.#..\n#####\n");
}

TEST(MapReader, ATitleMayBeAsLongAsARow) {
  for (const std::string title :
       {"Maze\n", "Maze\n----\n", "====\nMaze\n====\n", "rows\n\n", "迷宫地图\n", "2024\n\n"}) {
    EXPECT_EQ(read_back(title + "....\n.#..\n"), "....\n.#..\n") << title;
  }
  EXPECT_EQ(read_back("A,B,D\n0,0,1\n1,0,0\n"), "..#\n#..\n");
}

TEST(MapReader, AStrayBlankLineIsNoRow) {
  EXPECT_EQ(read_back("1,1,1\n,,\n0,0,1\n \n1,0,0\n"), "###\n..#\n#..\n");
}

TEST(MapReader, EmptySpreadsheetCellsAreFloor) {
  EXPECT_EQ(read_back("X,X,X,X\nX,,,X\nX,X,X,X\n,,,\n"), "####\n#..#\n####\n");
  EXPECT_EQ(read_back(",,\nX,X,\n,,\n"), "...\n##.\n...\n");
  EXPECT_THAT(read_back("1,1,1\n1,,1\n1,0,1\n"), HasSubstr("line 2: cell 2 is empty"));
}

TEST(MapReader, AMissingBorderChangesNeitherCellNumbersNorTheBorderedMap) {
  const Map open = parse_map(join(kOpenMaze));
  const Map closed = parse_map(join(kMaze));
  EXPECT_EQ(open.with_border(), closed);
  EXPECT_EQ(closed.with_border(), closed);
  EXPECT_EQ(MapGraph(open).index({1, 1}), MapGraph(closed).index({2, 2}));
}

TEST(MapReader, AmbiguousDigitsNameTheOptionThatSettlesThem) {
  const std::string text = "0000\n0110\n0000\n";
  EXPECT_THAT(read_back(text), HasSubstr("map_wall=0"));
  EXPECT_EQ(read_back(text, {.map_wall = MapOptions::Wall::kZero}), "####\n#..#\n####\n");
  EXPECT_EQ(read_back(text, {.map_wall = MapOptions::Wall::kOne}), "....\n.##.\n....\n");
  EXPECT_EQ(read_back("00000\n01010\n00000\n"), ".....\n.#.#.\n.....\n");
  EXPECT_EQ(read_back("000\n000\n"), "...\n...\n");
  EXPECT_EQ(read_back("3,3\n0,0,0\n0,1,0\n0,0,0\n"), "...\n.#.\n...\n");
}

TEST(MapReader, AmbiguousSpacesNameTheOptionThatSettlesThem) {
  const std::string text = "   #\n #  \n";
  EXPECT_THAT(read_back(text), HasSubstr("map_margin=floor"));
  EXPECT_EQ(read_back(text, {.map_margin = MapOptions::Margin::kFloor}), "...#\n.#..\n");
  EXPECT_EQ(read_back(text, {.map_margin = MapOptions::Margin::kIgnore}), "..#\n#..\n");
  EXPECT_EQ(read_back("   \n## \n   \n"), "...\n##.\n...\n");
  EXPECT_EQ(read_back("  #\n#   #\n  #\n"), join(kOpenMaze));  // trailing spaces were stripped
}

TEST(MapReader, ACliffIsNotTakenForMarksExceptInARunsOwnCopy) {
  const std::string text = "......\nSCCCCG\n";
  EXPECT_THAT(read_back(text), HasSubstr("map_c=hole"));
  EXPECT_EQ(read_back(text, {.map_c = MapOptions::LetterC::kHole}), "......\nSHHHHG\n");
  const test::Scratch run;
  test::write_bytes(run / "map.txt", text);
  EXPECT_THAT(error_of([&] { read_map(run / "map.txt"); }), HasSubstr("map_c=hole"));
  test::write_bytes(run / "checkpoint", "");
  EXPECT_EQ(to_text(read_map(run / "map.txt")), text);
}

TEST(MapReader, SizesAndTheNumbersOfRowsAndColumnsAreNoCells) {
  for (const std::string text :
       {"3,3\n0,0,1\n0,1,0\n0,0,0\n", "3 3\n0 0 1\n0 1 0\n0 0 0\n", "3\n3\n001\n010\n000\n",
        "3x3\n..#\n.#.\n...\n", "3;3;\n0;0;1\n0;1;0\n0;0;0\n", "0,1,2\n0,0,1\n0,1,0\n0,0,0\n",
        ",0,1,2\n0,0,0,1\n1,0,1,0\n2,0,0,0\n", "0,0,0,1\n1,0,1,0\n2,0,0,0\n",
        "   0  1  2\n0  0  0  1\n1  0  1  0\n2  0  0  0\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,0,1\n\"2\",0,1,0\n\"3\",0,0,0\n"}) {
    EXPECT_EQ(read_back(text), "..#\n.#.\n...\n") << text;
  }
  EXPECT_EQ(read_back(",0,1\n0,0,0\n1,1,0\n"), "..\n#.\n");
  EXPECT_EQ(read_back("2,3\n0,0\n1,0\n0,0\n"), "..\n#.\n..\n");
}

TEST(MapReader, FaultsAreReportedWithTheirPlace) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"####\n#.?#\n####\n", "line 2, column 3: unknown character \"?\""},
      {"##%#\n#..#\n####\n", "line 1, column 3"},
      {"SFFZ\nFHFG\n", "line 1, column 4"},
      {"A...B\n.#.#.\n.....\n", "line 1, column 1"},
      {"Title\n\n  ####\n  #é?#\n  ####\n", "line 4, column 4: unknown character \"é\""},
      {"1, 1, 1\n1, 2, 1\n1, 0, 1\n", "line 2, column 4"},
      {"1 1 1\n1 2 1\n1 0 1\n", "line 2, column 3"},
      {"[[1, 1],\n [0, z]]", "line 2, column 6"},
      {"[[1, 1],\n [0, 1]", "never closed"},
      {"+--+\n|  |\n+--+\n", "line 1, column 1"},
      {"###\n#..#\n####\n", "line 1 has 3 cells, but other rows have 4"},
      {"SFF\nFHFH\nFFFG\n", "line 1 has 3 cells"},
      {"#####\n#  #\n#####\n", "line 2 has 4 cells"},
      {"NaN,1,1\n1,0,0\n1,1,1\n", "line 1, column 1"},
      {"1 #REF! 1\n1 0 0\n1 0 1\n1 1 1\n", "line 1, column 3"},
      {"1,0;0,0\n1,0;0,0\n", "line 1, column 1"},
      {"###\n#.#\n###\n\n###\n#.#\n###\n", "line 4 is blank"},
      {"S.\n.G\n\nS.\n.G\n", "line 3 is blank"},
      {"type octile\nheight 2\nwidth 2\nmap\n..\n.x\n", "line 6, column 2"},
      {"type octile\nheight 3\nwidth 2\nmap\n..\n..\n", "2 rows, but the header says height 3"},
      {"type octile\nheight 99999\nwidth 99999\nmap\n..\n", "past the limit"},
      {"type octile\nheight 99999999999\nwidth 2\nmap\n..\n", "height is"},
      {"TTT..\nTTT..\n.....\n", "line 1, column 1"},
      {"Maze\n+---+\n#S.G#\n#####\n", "line 2, column 1"},
      {"2,2,2,1\n0,0,0,1\n0,0,0,1\n", "line 1, column 1"},
      {"S.ab.\n.###.\n....G\n", "line 1, column 3"},
      {"  \"SFFF\",\n  \"FZFG\",\n", "line 2, column 5"},
      {"rows\n....\n.#..\n", "line 1: \"rows\" may be a title or a row"},
      {"type octile\nheight 2\nwidth 3\n.O.\n...\n", "expected the lines"},
      {"S..O...\n.O.O.OG\n", "line 1: '.' and 'o' would both be floor"},
      {"#####\n#S O#\n#####\n", "would both be floor"},
      {"#####\n#S.X#\n#####\n", "line 2: '#' and 'x' would both be walls"},
      {"4,3\n0,0,0\n0,1,0\n", "nor the size of the 3 x 2 map"},
      {"```\nS.G\n```\n```\nG.S\n```\n", "more than one Markdown fence"},
      {"###\n###\n", "no free cell"},
      {" \n\n", "empty"},
      {std::string("\x89PNG\0\0", 6), "not plain text"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_THAT(read_back(text), HasSubstr(message)) << text;
  EXPECT_THAT(error_of([] { read_map("no such.map"); }), HasSubstr("no such.map: No such file"));
  EXPECT_THAT(error_of([] { read_map("."); }), HasSubstr("directory"));
}

TEST(MapReader, AMapSurvivesWritingAndReading) {
  Random random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const Map map = random_map(random);
    ASSERT_EQ(read_back(to_text(map), {.map_c = MapOptions::LetterC::kMark}), to_text(map));
    ASSERT_EQ(parse_map(to_text(map), {.map_wall = MapOptions::Wall::kZero,
                                       .map_margin = MapOptions::Margin::kFloor,
                                       .map_c = MapOptions::LetterC::kMark}),
              map);
  }
}

TEST(MapGraph, HolesAndWallsPartRegions) {
  const Map map = parse_map("S.H..\nG.#.#\n");
  EXPECT_EQ(describe(map), "5 x 2, 7 free cells, 2 regions, 1 hole, 1 start, 1 goal");
  EXPECT_THAT(MapGraph(map).distances(0), testing::ElementsAre(0, 1, -1, -1, 1, 2, -1));
}

TEST(MapGraph, DiameterIsTheLongestShortestPath) {
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const MapGraph graph(random_map(random));
    int longest = 0;
    for (int cell = 0; cell < graph.size(); ++cell) {
      longest = std::max(longest, std::ranges::max(graph.distances(cell)));
    }
    ASSERT_EQ(graph.diameter(), longest);
  }
}

TEST(MapGraph, OnePairsDistanceAgreesWithTheWholeSearch) {
  Random random(3);
  for (int trial = 0; trial < 300; ++trial) {
    const MapGraph graph(random_map(random));
    const int from = random.below(graph.size());
    const std::vector<int> expected = graph.distances(from);
    for (int to = 0; to < graph.size(); ++to) ASSERT_EQ(graph.distance(from, to), expected[to]);
  }
}

TEST(Endpoints, PairsAreDistinctConnectedAndAtTheMarks) {
  for (const std::string text : {"..#.#..", "S.G#..", ".G.#..", "CC#SG"}) {
    const Map map = parse_map(text, {.map_c = MapOptions::LetterC::kMark});
    const MapGraph graph(map);
    const Endpoints endpoints(map, graph);
    Random random(3);
    for (int trial = 0; trial < 50; ++trial) {
      const auto [start, goal] = endpoints.draw(random);
      EXPECT_GT(graph.distances(start)[goal], 0);
      EXPECT_EQ(is_start(map.at(graph.cell(start))), text.find('S') != std::string::npos);
      EXPECT_EQ(is_goal(map.at(graph.cell(goal))), text.find('G') != std::string::npos);
    }
  }
}

TEST(Endpoints, TheShortestPairIsOfTwoDifferentCells) {
  for (const auto& [text, moves] : {std::pair{"S...G.....G", 4}, {"c..c....c", 3}, {"S....", 1}}) {
    const Map map = parse_map(text);
    const MapGraph graph(map);
    EXPECT_EQ(Endpoints(map, graph).shortest(graph), moves) << text;
  }
}

TEST(Endpoints, AMarkWithNoPathIsRefused) {
  const auto error = [](const std::string& text) {
    return error_of([&] { Endpoints(parse_map(text), MapGraph(parse_map(text))); });
  };
  EXPECT_THAT(error("S.HG"), HasSubstr("goal at x 3, y 0 cannot be reached"));
  EXPECT_THAT(error("..#G"), HasSubstr("goal at x 3, y 0 cannot be reached"));
  EXPECT_THAT(error("SG#S."), HasSubstr("start at x 3, y 0"));
  EXPECT_THAT(error(".#."), HasSubstr("no two free cells"));
}

TEST(ScenarioReader, EverySeparatorGivesTheSameRow) {
  for (const std::string text : {
           "version 1\n3\tmaps/a b.map\t7\t5\t1\t2\t4\t3\t3.41\n",
           "\xEF\xBB\xBFversion 1.0\r\n\r\n  3 maps/a b.map  7 5 1 2 4 3 3.41 ",
           "Rows\nbucket;map;width;height;x;y;x;y;length\n3;a.map;7;5;1;2;4;3;3,41\n;;;;;;;;\n",
           "version 1\n3.0,a.map,7.0,5.0,1.0,2.0,4.0,3.0,3.41\n",
           "Rows:\n```\n3 a.map 7 5 1 2 4 3 3.41\n```\nThat is all.\n",
           "version 1,,,,,,,,\n3,\"a.map\",7,5,1,2,4,3,3\n",
       }) {
    const std::vector<ScenarioRow> rows = parse_scenario(text);
    ASSERT_EQ(rows.size(), 1) << text;
    EXPECT_EQ(rows[0].map_width, 7);
    EXPECT_EQ(rows[0].map_height, 5);
    EXPECT_EQ(rows[0].start, (Cell{1, 2}));
    EXPECT_EQ(rows[0].goal, (Cell{4, 3}));
  }
}

TEST(ScenarioReader, ABrokenRowIsReportedWithItsLine) {
  const auto error = [](const std::string& text) {
    return error_of([&] { parse_scenario(text); });
  };
  EXPECT_THAT(error("version 1\n0 a.map 7 5 1 2 4 3\n"), HasSubstr("line 2 has 8 fields"));
  EXPECT_THAT(error("version 1\n0 a.map 7 5 1 2 4 3 3 9\n"), HasSubstr("line 2 has 10 fields"));
  EXPECT_THAT(error("version 1\n0 a.map 7 5 1 y 4 3 3\n"), HasSubstr("line 2: start y is \"y\""));
  EXPECT_THAT(error("version 1\n0 a.map 7 5 1.5 2 4 3 3\n"), HasSubstr("start x is \"1.5\""));
  EXPECT_THAT(error("version 1\n"), HasSubstr("no rows"));
}

}  // namespace
}  // namespace hindsight

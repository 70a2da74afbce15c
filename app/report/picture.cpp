#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <hindsight/app/report/picture.h>
#include <hindsight/app/report/raster.h>

namespace hindsight::app {
namespace {

// A pixel is two characters wide, which makes it about square.
constexpr int kWorldPixels = 20;
constexpr int kFewestPixels = 8;
constexpr int kMostPixels = 66;
constexpr int kMostListed = 20;

// From the terminal's 256 colours, the nearest to the report's.
constexpr std::array<int, kMaxLevels> kLevelColours = {33, 208, 170, 36, 99, 106, 204, 137};
constexpr int kWallColour = 243;
constexpr int kHoleColour = 124;
constexpr int kGoalColour = 220;

// Pixels in plain ASCII, so that they read the same in any locale and in a log file.
struct Pens {
  bool colour;

  std::string ink(std::string_view text, int shade) const {
    return colour ? fmt::format("\x1b[1;38;5;{}m{}\x1b[0m", shade, text) : std::string(text);
  }
  std::string block(std::string_view text, int shade) const {
    return colour ? fmt::format("\x1b[38;5;16;48;5;{}m{}\x1b[0m", shade, text) : std::string(text);
  }

  std::string wall() const { return block(colour ? "  " : "##", kWallColour); }
  std::string hole() const { return ink("()", kHoleColour); }
  std::string path() const { return ink(". ", kLevelColours[0]); }
  std::string effector() const { return ink("' ", kWallColour); }
  std::string start() const { return block("S ", kLevelColours[0]); }
  std::string stop() const { return ink("X ", kHoleColour); }
  std::string goal() const { return block("G ", kGoalColour); }
  std::string subgoal(int level) const {
    const std::string digit = fmt::format("{} ", level);
    // The lowest subgoals are so many that blocks would bury the path.
    return level == 1 ? ink(digit, kLevelColours[1]) : block(digit, kLevelColours.at(level));
  }
};

std::string outcome(const Trace& trace) {
  const std::size_t steps = trace.states.size() - 1;
  return fmt::format("{} {} step{}.\n",
                     trace.success ? "Reached the goal in" : "Failed: did not reach the goal in",
                     steps, steps == 1 ? "" : "s");
}

int top_level(const Trace& trace) {
  int top = 0;
  for (const Trace::Subgoal& subgoal : trace.subgoals) top = std::max(top, subgoal.level);
  return top;
}

std::string listing(const Trace& trace, const Pens& pens) {
  const auto point = [](const Vector& numbers) {
    return fmt::format("[{:.5g}]", fmt::join(numbers, ", "));
  };
  const int top = top_level(trace);
  std::string text = fmt::format("Goal {}\n", point(trace.goal));
  int count = 0;
  for (const Trace::Subgoal& subgoal : trace.subgoals) {
    if (subgoal.level != top || ++count > kMostListed) continue;
    text += fmt::format("  step {:>4}: {} proposes {}{}\n", subgoal.step,
                        pens.ink(fmt::format("level {}", top), kLevelColours.at(top)),
                        point(subgoal.goal), subgoal.reached ? ", reached" : "");
  }
  if (count > kMostListed) text += fmt::format("  and {} more\n", count - kMostListed);
  return text;
}

// A map that is too large is cut rather than shrunk, which would lose walls. The part shown holds
// as much of the path, from its start, as fits.
Rectangle window(const Scene& scene, const WorldScene& world, const Trace& trace, float side) {
  constexpr float kMargin = 2;
  const auto around = [&](int axis, float low, float high) {
    if (high - low <= side) return std::pair(low, high);
    float least = high;
    float most = low;
    for (const Vector& state : trace.states) {
      const float value = shown(scene, state)[world.state[axis]];
      if (std::max(most, value) - std::min(least, value) > side - 2 * kMargin) break;
      least = std::min(least, value);
      most = std::max(most, value);
    }
    const float from =
        std::clamp(low + std::round((least + most - side) / 2 - low), low, high - side);
    return std::pair(from, from + side);
  };
  const auto [left, right] = around(0, world.bounds.left, world.bounds.right);
  const auto [bottom, top] = around(1, world.bounds.bottom, world.bounds.top);
  return {left, bottom, right, top};
}

// Whole pixels to a unit of length, so that a maze's walls are equally thick.
Raster fit(const Rectangle& area, int wanted, int most) {
  const float longest = std::max(area.width(), area.height());
  const float scale =
      std::max(1.0F, std::min(std::ceil(wanted / longest), std::floor(most / longest)));
  const auto count = [scale](float length) {
    return std::max(1, static_cast<int>(std::round(length * scale)));
  };
  return {area, count(area.width()), count(area.height())};
}

std::string drawing(const Scene& scene, const WorldScene& world, const Trace& trace,
                    const Pens& pens, int most_pixels) {
  const bool grid = std::holds_alternative<GridScene>(scene);
  const Rectangle area = window(scene, world, trace, most_pixels);
  const Raster raster = fit(area, grid ? 1 : kWorldPixels, most_pixels);
  std::vector<std::string> pixels(raster.size(), "  ");
  const auto mark = [&](const Vector& point, WorldScene::Axes axes, const std::string& pen) {
    const Vector place = shown(scene, point);
    const float x = place[axes[0]];
    const float y = place[axes[1]];
    if (area.contains(x, y)) pixels[raster.pixel(x, y)] = pen;
  };

  for (const Rectangle& wall : world.walls) {
    raster.cover(wall, [&](int pixel) { pixels[pixel] = pens.wall(); });
  }
  for (const Rectangle& hole : world.holes) {
    raster.cover(hole, [&](int pixel) { pixels[pixel] = pens.hole(); });
  }
  std::string legend =
      fmt::format("{} start   {} goal   {} path", pens.start(), pens.goal(), pens.path());
  if (world.effector) {
    for (const Vector& state : trace.states) mark(state, *world.effector, pens.effector());
    legend += fmt::format(" of the object   {} path of the effector", pens.effector());
  }
  for (const Vector& state : trace.states) mark(state, world.state, pens.path());
  for (int level = 1; level <= top_level(trace); ++level) {
    for (const Trace::Subgoal& subgoal : trace.subgoals) {
      if (subgoal.level == level) mark(subgoal.goal, world.subgoal, pens.subgoal(level));
    }
    legend += fmt::format("\n{} subgoal that level {} gave to level {}", pens.subgoal(level), level,
                          level - 1);
  }
  if (!trace.success) {
    mark(trace.states.back(), world.state, pens.stop());
    legend += fmt::format("\n{} where the episode ended", pens.stop());
  }
  mark(trace.states.front(), world.state, pens.start());
  mark(trace.goals.empty() ? trace.goal : trace.goals.back(), world.goal, pens.goal());

  std::string text;
  for (int line = 0; line < raster.rows; ++line) {
    const int row = grid ? line : raster.rows - 1 - line;
    for (int column = 0; column < raster.columns; ++column) {
      text += pixels[row * raster.columns + column];
    }
    text += '\n';
  }
  if (std::max(world.bounds.width(), world.bounds.height()) > most_pixels) {
    text += "(part of the map; the report shows all of it)\n";
  }
  return text + legend + '\n';
}

}  // namespace

std::string text_picture(const Scene& scene, const Trace& trace, const Terminal& terminal) {
  const Pens pens{terminal.colour};
  const std::optional<WorldScene> world = shapes(scene);
  if (!world) return listing(trace, pens) + outcome(trace);
  return drawing(scene, *world, trace, pens,
                 std::clamp(terminal.columns / 2, kFewestPixels, kMostPixels)) +
         outcome(trace);
}

}  // namespace hindsight::app

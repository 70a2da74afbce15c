#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <hindsight/app/report/track.h>
#include <hindsight/app/report/value_map.h>
#include <hindsight/hierq/agent.h>

namespace hindsight::app {
namespace {

constexpr float kUsualPixels = 80;
constexpr float kMostPixels = 256;

// The state that stands for each pixel; empty where there is none.
struct Samples {
  Raster raster;
  std::vector<Vector> states = std::vector<Vector>(raster.size());
};

Raster raster_over(const Rectangle& area, float pixels_per_unit) {
  const float scale =
      std::min(pixels_per_unit, kMostPixels / std::max(area.width(), area.height()));
  return {area, static_cast<int>(std::ceil(area.width() * scale)),
          static_cast<int>(std::ceil(area.height() * scale))};
}

Samples sample_grid(const GridScene& grid) {
  Samples samples{
      raster_over({-0.5F, -0.5F, grid.map.width() - 0.5F, grid.map.height() - 0.5F}, 1)};
  int state = 0;
  for (const Cell cell : grid.cells) {
    if (is_free(grid.map.at(cell))) {
      samples.states[samples.raster.pixel(cell.x, cell.y)] = to_vector(state);
    }
    ++state;
  }
  return samples;
}

Samples sample_table(int states) {
  const int columns = static_cast<int>(std::ceil(std::sqrt(states)));
  const int rows = (states + columns - 1) / columns;
  Samples samples{{{-0.5F, -0.5F, columns - 0.5F, rows - 0.5F}, columns, rows}};
  for (int state = 0; state < states; ++state) samples.states[state] = to_vector(state);
  return samples;
}

void assign(const hac::Coordinate& coordinate, float value, Vector& state) {
  if (coordinate.sine_index == hac::Coordinate::kNoSine) {
    state.at(coordinate.index) = value;
  } else {
    state.at(coordinate.index) = std::cos(value);
    state.at(coordinate.sine_index) = std::sin(value);
  }
}

Samples sample_plane(const Raster& raster, const std::vector<hac::Coordinate>& axes,
                     const Vector& start) {
  Samples samples{raster};
  for (int pixel = 0; pixel < raster.size(); ++pixel) {
    samples.states[pixel] = start;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      assign(axes[axis], raster.centre(pixel)[axis], samples.states[pixel]);
    }
  }
  return samples;
}

Samples sample_world(const WorldScene& world, const Vector& start) {
  // Whole pixels to a unit of length, so that none straddles a maze's wall.
  const float longest = std::max(world.bounds.width(), world.bounds.height());
  const Raster raster = raster_over(world.bounds, std::ceil(kUsualPixels / longest));
  Samples samples =
      sample_plane(raster, {{.index = world.state[0]}, {.index = world.state[1]}}, start);
  // A pixel that shows beside a wall keeps its value.
  const float inset = 0.49F * world.bounds.width() / raster.columns;
  for (const auto* shapes : {&world.walls, &world.holes}) {
    for (const Rectangle& shape : *shapes) {
      raster.cover(
          {shape.left + inset, shape.bottom + inset, shape.right - inset, shape.top - inset},
          [&samples](int pixel) { samples.states[pixel].clear(); });
    }
  }
  return samples;
}

Samples sample_goals(std::vector<hac::Coordinate> axes, const Vector& start) {
  constexpr int kSide = static_cast<int>(kUsualPixels);
  axes.resize(std::min<std::size_t>(axes.size(), 2));
  std::array<hac::Interval, 2> spans = {{{0, 1}, {0, 1}}};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const hac::Coordinate& coordinate = axes[axis];
    const float radius = coordinate.radius();
    const float centre = coordinate.bounds.centre();
    spans[axis] = coordinate.wraps() ? hac::Interval{-coordinate.turn / 2, coordinate.turn / 2}
                                     : hac::Interval{centre - radius, centre + radius};
  }
  const Rectangle area{spans[0].low, spans[1].low, spans[0].high, spans[1].high};
  return sample_plane({area, kSide, axes.size() == 2 ? kSide : 1}, axes, start);
}

std::optional<Samples> sample(const Agent& agent, const Scene& scene, const Vector& start) {
  if (const auto* grid = std::get_if<GridScene>(&scene)) return sample_grid(*grid);
  if (const auto* world = std::get_if<WorldScene>(&scene)) return sample_world(*world, start);
  if (const auto* table = dynamic_cast<const hierq::Agent*>(&agent)) {
    return sample_table(table->policy().states());
  }
  if (const std::optional<hac::Space> space = space_of(agent)) {
    return sample_goals(space->levels.back().goal.coordinates, start);
  }
  return std::nullopt;
}

// A table keeps its pessimistic start wherever it knows no way to the goal. Left in, that value
// would squeeze all others into one shade.
float unlearned_value(const Agent& agent) {
  const auto* table = dynamic_cast<const hierq::Agent*>(&agent);
  return static_cast<float>(table != nullptr ? -1 / (1 - *table->settings().gamma) : -kNever);
}

}  // namespace

Shading shading_of(const std::vector<float>& values, double unlearned) {
  const auto learned = [unlearned](float value) {
    return std::isfinite(value) && value > unlearned;
  };
  Shading shading;
  auto& [shades, lowest, highest] = shading;
  for (const float value : values) {
    if (!learned(value)) continue;
    lowest = std::min<double>(lowest, value);
    highest = std::max<double>(highest, value);
  }
  for (const float value : values) {
    const double share = value == highest ? 1 : (value - lowest) / (highest - lowest);
    shades += learned(value) ? static_cast<char>('a' + std::lround(share * ('z' - 'a')))
                             : Shading::kUnlearned;
  }
  return shading;
}

std::optional<ValueMap> value_map(Agent& agent, const Scene& scene, const Trace& episode) {
  std::optional<Samples> samples = sample(agent, scene, episode.states.front());
  if (!samples) return std::nullopt;
  std::vector<int> pixels;
  for (int pixel = 0; pixel < samples->raster.size(); ++pixel) {
    if (!samples->states[pixel].empty()) pixels.push_back(pixel);
  }
  std::erase(samples->states, Vector{});
  ValueMap map{shading_of(agent.values(samples->states, episode.goal), unlearned_value(agent)),
               samples->raster};
  const std::string shades =
      std::exchange(map.shades, std::string(map.raster.size(), Shading::kOutside));
  for (std::size_t i = 0; i < pixels.size(); ++i) map.shades[pixels[i]] = shades[i];
  return map;
}

}  // namespace hindsight::app

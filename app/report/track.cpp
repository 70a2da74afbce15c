#include <algorithm>

#include <fmt/format.h>

#include <hindsight/app/report/track.h>
#include <hindsight/hac/agent.h>

namespace hindsight::app {
namespace {

constexpr std::size_t kMostTracks = 8;

// A table's goal is one state: a cell of a grid, or else a number.
std::vector<Track> table_tracks(const std::vector<std::string>& names, int levels) {
  std::vector<Track> tracks;
  for (const std::string& name : names) {
    const int index = static_cast<int>(tracks.size());
    tracks.push_back({name, {.index = index}});
    tracks.back().parts.assign(levels, Track::Part{index, 0.5F});
  }
  return tracks;
}

Track::Part part_of(const hac::Projection& goal, int index) {
  return {index, goal.coordinates.at(index).tolerance,
          goal.region == hac::Projection::Region::kBall};
}

std::vector<Track> world_tracks(const WorldScene& world, const hac::Space& space) {
  std::vector<Track> tracks;
  for (const int axis : {0, 1}) {
    tracks.push_back({axis == 0 ? "x" : "y", {.index = world.state[axis]}});
    for (int level = 0; level < space.hierarchy.levels; ++level) {
      const WorldScene::Axes& axes = level == space.hierarchy.top() ? world.goal : world.subgoal;
      tracks.back().parts.emplace_back(part_of(space.levels[level].goal, axes[axis]));
    }
  }
  return tracks;
}

std::string name_of(const hac::Coordinate& coordinate) {
  if (coordinate.sine_index == hac::Coordinate::kNoSine) {
    return fmt::format("state[{}]", coordinate.index);
  }
  return fmt::format("angle of state[{}], state[{}]", coordinate.index, coordinate.sine_index);
}

std::vector<Track> goal_tracks(const NoMap& scene, const hac::Space& space) {
  std::vector<Track> tracks;
  for (int level = space.hierarchy.top(); level >= 0; --level) {
    const hac::Projection& goal = space.levels[level].goal;
    const auto& names = level == space.hierarchy.top() ? scene.goal_names : scene.subgoal_names;
    for (int index = 0; index < goal.size(); ++index) {
      const hac::Coordinate& coordinate = goal.coordinates[index];
      auto track = std::find_if(tracks.begin(), tracks.end(), [&coordinate](const Track& known) {
        return known.coordinate.index == coordinate.index &&
               known.coordinate.sine_index == coordinate.sine_index;
      });
      if (track == tracks.end()) {
        if (tracks.size() == kMostTracks) continue;
        track = tracks.insert(
            track, {index < std::ssize(names) ? names[index] : name_of(coordinate), coordinate});
        track->parts.resize(space.hierarchy.levels);
      }
      track->parts[level] = part_of(goal, index);
    }
  }
  return tracks;
}

}  // namespace

std::optional<hac::Space> space_of(const Agent& agent) {
  if (const auto* ours = dynamic_cast<const hac::Agent*>(&agent)) return ours->space();
  return std::nullopt;
}

std::vector<Track> tracks_of(const Agent& agent, const Scene& scene) {
  const int levels = agent.options().levels;
  if (std::holds_alternative<GridScene>(scene)) return table_tracks({"x", "y"}, levels);
  const std::optional<hac::Space> space = space_of(agent);
  if (!space) return table_tracks({"state"}, levels);
  if (const auto* world = std::get_if<WorldScene>(&scene)) return world_tracks(*world, *space);
  return goal_tracks(std::get<NoMap>(scene), *space);
}

}  // namespace hindsight::app

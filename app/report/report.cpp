#include <algorithm>
#include <cmath>
#include <functional>

#include <nlohmann/json.hpp>

#include <hindsight/app/report/page.h>
#include <hindsight/app/report/report.h>
#include <hindsight/app/report/track.h>
#include <hindsight/app/report/value_map.h>
#include <hindsight/app/runs/fields.h>
#include <hindsight/hac/agent.h>
#include <hindsight/hierq/agent.h>

// Gathers the data of the pages. All drawing and wording is in page/.
namespace hindsight::app {
namespace {

using Json = nlohmann::json;

constexpr int kEpisodes = 5;
constexpr int kSlowEpisodes = 2;
constexpr int kMostStepsShown = 10'000;

// To five digits, which keeps a page small. NaN is written as null.
Json number(double value) {
  if (value == kNever) return "never";
  if (value == std::round(value) && std::abs(value) < 1e15) return static_cast<std::int64_t>(value);
  const double scale = std::pow(10.0, std::max(0.0, 4 - std::floor(std::log10(std::abs(value)))));
  return std::round(value * scale) / scale;
}

template <class Items, class Read>
Json list(const Items& items, Read read) {
  Json result = Json::array();
  for (const auto& item : items) result.push_back(std::invoke(read, item));
  return result;
}

template <class Items, class Read>
Json numbers(const Items& items, Read read) {
  return list(items, [&read](const auto& item) { return number(std::invoke(read, item)); });
}

Json rectangle(const Rectangle& shape) {
  return {number(shape.left), number(shape.bottom), number(shape.right), number(shape.top)};
}

Json option(const ShownOption& shown) { return Json::array({shown.name, shown.value, shown.help}); }

Json target_data(const Target& target) {
  return {{"success", number(target.success)}, {"pathRatio", number(target.path_ratio)}};
}

Json summary_data(const Summary& summary) {
  Json data;
  for_each_field(summary,
                 [&data](const char* name, const auto& value) { data[name] = or_nan(value); });
  data["seed"] = std::to_string(summary.seed);  // too long, at times, for a script's numbers
  return data;
}

// A list for each field.
Json history_data(const std::vector<Progress>& history, int levels) {
  const auto columns = [&history](const auto& part_of) {
    Json data;
    for_each_field(part_of(Progress{}),
                   [&](const char* name, auto) { data[name] = Json::array(); });
    for (const Progress& row : history) {
      for_each_field(part_of(row), [&](const char* name, auto value) {
        data[name].push_back(number(static_cast<double>(value)));
      });
    }
    return data;
  };
  Json data = columns(std::identity());
  for (int level = 0; level < levels; ++level) {
    data["levels"].push_back(columns([level](const Progress& row) { return row.levels[level]; }));
  }
  return data;
}

Json map_data(const Scene& scene) {
  const std::optional<WorldScene> world = shapes(scene);
  if (!world) return nullptr;
  return {{"grid", std::holds_alternative<GridScene>(scene)},
          {"bounds", rectangle(world->bounds)},
          {"walls", list(world->walls, rectangle)},
          {"holes", list(world->holes, rectangle)},
          {"bodyRadius", number(world->body_radius)}};
}

Json track_data(const Track& track) {
  const auto region = [](const std::optional<Track::Part>& part) {
    return part ? Json{{"tolerance", number(part->tolerance)}, {"ball", part->ball}} : Json();
  };
  return {{"name", track.name},
          {"wraps", track.coordinate.wraps()},
          {"regions", list(track.parts, region)}};
}

Json values_data(const std::optional<ValueMap>& map) {
  if (!map) return nullptr;
  return {{"area", rectangle(map->raster.area)},
          {"columns", map->raster.columns},
          {"rows", map->raster.rows},
          {"shades", map->shades},
          {"lowest", number(map->lowest)},
          {"highest", number(map->highest)}};
}

// Every point has one number for each track; null where a level's goal leaves that track out.
Json episode_data(Agent& agent, const Scene& scene, const std::vector<Track>& tracks,
                  const Trace& trace) {
  const auto state_data = [&](const Vector& state) {
    const Vector point = shown(scene, state);
    return numbers(tracks, [&](const Track& track) { return track.coordinate.of(point); });
  };
  const auto goal_data = [&](int level, const Vector& goal) {
    const Vector point = shown(scene, goal);
    return numbers(tracks, [&](const Track& track) {
      return track.parts[level] ? point.at(track.parts[level]->index) : kUnknown;
    });
  };
  Json subgoals = Json::array();
  for (const Trace::Subgoal& subgoal : trace.subgoals) {
    if (subgoal.step >= kMostStepsShown) break;
    subgoals.push_back({subgoal.level, subgoal.step, subgoal.steps, subgoal.reached ? 1 : 0,
                        goal_data(subgoal.level - 1, subgoal.goal)});
  }
  const std::size_t count = std::min<std::size_t>(trace.states.size(), kMostStepsShown + 1);
  return {{"success", trace.success},
          {"steps", trace.states.size() - 1},
          {"goal", goal_data(agent.options().levels - 1, trace.goal)},
          {"states", list(std::span(trace.states).first(count), state_data)},
          {"subgoals", std::move(subgoals)},
          {"values", values_data(value_map(agent, scene, trace))}};
}

// The first of the run's test episodes, whatever becomes of them.
std::vector<Trace> play(Agent& agent, const RunFacts& facts) {
  const bool slow = agent.terms().costly;
  const int episodes = facts.episodes.value_or(slow ? kSlowEpisodes : kEpisodes);
  std::vector<Trace> traces;
  if (episodes == 0) return traces;
  agent.evaluate({.episodes = episodes,
                  .seed = static_cast<std::uint64_t>(agent.options().seed),
                  .on_trace = [&traces](const Trace& trace) { traces.push_back(trace); },
                  .interrupted = facts.interrupted});
  return traces;
}

Json estimate_data(const ComparisonFacts::Estimate& estimate) {
  return {{"median", number(estimate.median)},
          {"mean", number(estimate.interquartile_mean)},
          {"low", number(estimate.low)},
          {"high", number(estimate.high)}};
}

Json seed_data(const ComparisonFacts::Seed& seed) {
  using Validation = ComparisonFacts::Validation;
  return {{"seed", std::to_string(seed.seed)},
          {"solved", seed.solved},
          {"final", number(seed.success_rate)},
          {"folder", seed.folder},
          {"steps", numbers(seed.curve, &Validation::steps)},
          {"seconds", numbers(seed.curve, &Validation::train_seconds)},
          {"success", numbers(seed.curve, &Validation::success_rate)}};
}

Json arm_data(const ComparisonFacts::Arm& arm) {
  return {{"name", arm.name},
          {"steps", estimate_data(arm.steps)},
          {"seconds", estimate_data(arm.seconds)},
          {"final", number(arm.success_rate)},
          {"seeds", list(arm.seeds, seed_data)}};
}

// A file's name need not be UTF-8.
std::string text(const Json& data) {
  return data.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string run_report(Agent& agent, const Scene& scene, const RunFacts& facts) {
  const std::vector<Track> tracks = tracks_of(agent, scene);
  const auto* stack = dynamic_cast<const hac::Agent*>(&agent);
  const auto episode = [&](const Trace& trace) {
    return episode_data(agent, scene, tracks, trace);
  };
  const Json data = {{"title", facts.title.empty() ? agent.terms().name : facts.title},
                     {"levels", agent.options().levels},
                     {"table", dynamic_cast<const hierq::Agent*>(&agent) != nullptr},
                     {"hiro", stack != nullptr && !stack->plan().reaches_subgoals},
                     {"stepLimit", agent.terms().step_limit},
                     {"summary", summary_data(facts.summary)},
                     {"target", target_data(facts.target)},
                     {"options", list(facts.options, option)},
                     {"history", history_data(agent.history(), agent.options().levels)},
                     {"map", map_data(scene)},
                     {"tracks", list(tracks, track_data)},
                     {"episodes", list(play(agent, facts), episode)}};
  return whole_page("run.html", text(data));
}

std::string comparison_report(const ComparisonFacts& facts) {
  const Json data = {{"title", facts.title},
                     {"note", facts.note},
                     {"target", target_data(facts.target)},
                     {"options", list(facts.options, option)},
                     {"arms", list(facts.arms, arm_data)}};
  return whole_page("comparison.html", text(data));
}

}  // namespace hindsight::app

#include <algorithm>
#include <cmath>

#include <hindsight/hierq/settings.h>

namespace hindsight::hierq {
namespace {

// Nearer to 1, a float could not tell one step more from rounding.
constexpr double kMaxGamma = 0.9999;

}  // namespace

// The paper gives no settings; these are from de Vries et al. 2022.
Settings Settings::of(Preset preset) {
  if (preset == Preset::kFast) return {};
  return {.replay = false,
          .price_by_steps = false,
          .seek_novelty = false,
          .epsilon = 0.25,
          .gamma = 0.95,
          .subgoals_kept = kMaxStates};
}

void Settings::declare(OptionTable& table) {
  table.add("replay", replay,
            "Model-based: sweep values over all remembered moves, not learn from each step as it "
            "comes; needs hindsight_goals");
  table.add("price_by_steps", price_by_steps,
            "A subgoal costs the steps that the level below expects to take, not 1");
  table.add("seek_novelty", seek_novelty, "Explore by heading for the least-tried moves");
  table.add("epsilon", epsilon, Range::closed(0, 1),
            "Share of choices that are random; with seek_novelty, share of episodes that explore "
            "once every move has been tried");
  table.add("gamma", gamma, Range::above(0, kMaxGamma), "Discount");
  table.add("learning_rate", learning_rate, Range::above(0, 1),
            "Weight of the newest transition in a subgoal's record of tests and, without replay, "
            "in level 0's values; auto is 1 until a move has had two results, and then 0.1");
  table.add("subgoals_kept", subgoals_kept, Range::closed(0, kMaxStates),
            "Subgoals that a level remembers for each state, besides those one step away");
  table.add("replay_interval", replay_interval, Range::closed(1, 1e15),
            "The fewest steps between replays; they thin out as the run grows");
  table.add("max_memory", max_memory, Range::above(0, 1e6).or_none(),
            "Gigabytes for the tables; a run that outgrows them is saved and ends");
}

Settings Settings::resolved(const Task& task, const Options& options) const {
  const std::int64_t moves = std::int64_t{task.states} * task.actions;
  Settings settings = *this;
  // Remembered moves do not say which goal they served.
  settings.replay = replay && options.hindsight_goals;
  settings.gamma = gamma.value_or(std::clamp(1 - 1.0 / task.step_limit, 0.9, kMaxGamma));
  // A replay's work grows with states² × subgoals, so large tasks get fewer of both.
  settings.subgoals_kept = subgoals_kept.value_or(std::clamp(64'000 / task.states, 12, 128));
  settings.replay_interval = replay_interval.value_or(
      std::max<std::int64_t>(std::min(moves * task.states / 1000, moves * 3 / 2), 50));
  return validated(settings);
}

int default_horizon(const Task& task, int levels) {
  if (levels == 1) return task.step_limit;
  constexpr double kLeastSpan = 25;
  // A step limit leaves room for detours, and a top level that runs out of attempts starts anew.
  const double span =
      std::max(task.step_limit / 4.0, std::min<double>(task.step_limit, kLeastSpan));
  int horizon = 2;
  while (std::pow(horizon, levels) < span) ++horizon;
  return horizon;
}

double estimate_memory(const Task& task, int levels, const Settings& settings) {
  constexpr double kMove = 96;
  constexpr double kSubgoal = 40;
  constexpr double kScratch = 8192;
  const double states = task.states;
  // Each level has a table of values, and level 0 one more for each action. A replay has none.
  const double tables = settings.replay ? 0 : levels + task.actions + 1;
  // Exploration reaches few states in the steps of one window.
  const double subgoals = std::min({*settings.subgoals_kept + 0.0, states, 1000.0}) + task.actions;
  return states * (tables * states * sizeof(float) + task.actions * kMove +
                   (levels - 1) * subgoals * kSubgoal + kScratch);
}

}  // namespace hindsight::hierq

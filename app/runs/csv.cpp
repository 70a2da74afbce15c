#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <hindsight/app/runs/csv.h>

namespace hindsight::app {
namespace {

using Row = std::vector<std::string>;

std::string line(const Row& row) { return fmt::format("{}\n", fmt::join(row, ",")); }

std::string number(double value, int digits = 6) {
  return std::isnan(value) ? "" : fmt::format("{:.{}g}", value, digits);
}

// A spreadsheet runs a cell that starts like a formula, quoted or not; an apostrophe stops that.
std::string text(std::string_view value) {
  double parsed = 0;
  const char* const end = value.data() + value.size();
  if (std::from_chars(value.data(), end, parsed).ptr == end && std::isfinite(parsed)) {
    return std::string(value);
  }
  const std::size_t first = value.find_first_not_of(' ');
  const bool formula =
      first != value.npos && std::string_view("=+-@\t\r\n").find(value[first]) != value.npos;
  std::string cell = formula ? "\"'" : "\"";
  for (const char letter : value) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

struct LevelColumn {
  std::string_view name;
  double LevelProgress::*field;
};

constexpr std::array<LevelColumn, 6> kLevelColumns = {{
    {"subgoals_reached", &LevelProgress::subgoals_reached},
    {"tests_failed", &LevelProgress::tests_failed},
    {"lowest_q", &LevelProgress::lowest_q},
    {"highest_q", &LevelProgress::highest_q},
    {"critic_loss", &LevelProgress::critic_loss},
    {"actor_loss", &LevelProgress::actor_loss},
}};

std::vector<std::string> varied_keys(std::span<const ArmResult> results) {
  std::vector<std::string> keys;
  for (const ArmResult& result : results) {
    for (const auto& [key, value] : result.arm.values) {
      if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
    }
  }
  return keys;
}

}  // namespace

std::string progress_csv(std::span<const Progress> history, int levels) {
  Row names = {
      "steps",      "episodes",   "train_seconds",       "eval_seconds",     "success_rate",
      "mean_steps", "path_ratio", "validation_episodes", "unstable_episodes"};
  for (int level = 0; level < levels; ++level) {
    for (const LevelColumn& column : kLevelColumns) {
      names.push_back(fmt::format("level{}_{}", level, column.name));
    }
  }
  std::string csv = line(names);
  for (const Progress& progress : history) {
    Row row = {fmt::to_string(progress.steps),
               fmt::to_string(progress.episodes),
               number(progress.train_seconds),
               number(progress.eval_seconds),
               number(progress.success_rate),
               number(progress.mean_steps),
               number(progress.path_ratio),
               fmt::to_string(progress.validation_episodes),
               fmt::to_string(progress.unstable_episodes)};
    for (int level = 0; level < levels; ++level) {
      for (const LevelColumn& column : kLevelColumns) {
        row.push_back(number(progress.levels[level].*column.field));
      }
    }
    csv += line(row);
  }
  return csv;
}

std::string summary_csv(std::span<const ArmResult> results) {
  const std::vector<std::string> keys = varied_keys(results);
  Row names = {"arm"};
  names.insert(names.end(), keys.begin(), keys.end());
  names.insert(names.end(),
               {"seeds", "solved", "steps_median", "steps_iqm", "steps_iqm_low", "steps_iqm_high",
                "seconds_median", "seconds_iqm", "seconds_iqm_low", "seconds_iqm_high",
                "success_rate", "failed_seeds", "diverged_seeds", "unfinished"});
  std::string csv = line(names);
  for (const ArmResult& result : results) {
    Row row = {text(result.arm.label)};
    for (const std::string& key : keys) {
      const auto& values = result.arm.values;
      const auto found = std::ranges::find(values, key, &TextOptions::value_type::first);
      row.push_back(found == values.end() ? "" : text(found->second));
    }
    row.insert(row.end(), {fmt::to_string(result.seeds), fmt::to_string(result.solved)});
    for (const auto& [estimate, digits] : {std::pair(result.steps, 10), {result.seconds, 6}}) {
      row.insert(row.end(),
                 {number(estimate.median, digits), number(estimate.interquartile_mean, digits),
                  number(estimate.low, digits), number(estimate.high, digits)});
    }
    row.insert(row.end(),
               {number(result.success_rate), fmt::format("{}", fmt::join(result.failed_seeds, " ")),
                fmt::format("{}", fmt::join(result.diverged_seeds, " ")),
                fmt::to_string(result.unfinished)});
    csv += line(row);
  }
  return csv;
}

}  // namespace hindsight::app

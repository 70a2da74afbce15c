#include <algorithm>
#include <cmath>
#include <utility>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/logs/offline_task.h>
#include <hindsight/hac/measure/context.h>
#include <hindsight/hac/measure/random_steps.h>

namespace hindsight::hac {
namespace {

constexpr std::int64_t kStepsSampled = 8000;
constexpr int kLongestStepLimit = 1000;
constexpr int kUpdatesBetweenRecords = 250;

class NoEnvironment final : public Environment<Vector> {
 public:
  void reset(const EpisodeKey& /*episode*/, Vector& /*state*/, Vector& /*goal*/) override {
    refuse();
  }
  Ending step(const Vector& /*action*/, Vector& /*state*/) override { refuse(); }

 private:
  [[noreturn]] static void refuse() {
    throw InputError(
        "this run learned from a log, and has no environment to play in; in Python, give one with "
        "evaluate(env=...)");
  }
};

std::vector<Interval> action_bounds(const Log& log) {
  std::vector<Interval> bounds(log.action_size());
  for (const PastEpisode& episode : log.episodes) {
    for (int step = 0; step < episode.steps; ++step) {
      auto bound = bounds.begin();
      for (const float value : episode.action(step)) {
        *bound = {std::fmin(bound->low, value), std::fmax(bound->high, value)};
        ++bound;
      }
    }
  }
  for (Interval& bound : bounds) {
    const float hair = 1e-6F * std::max(std::abs(bound.low), 1.0F);
    if (bound.low == bound.high) bound = {bound.low - hair, bound.low + hair};
  }
  return bounds;
}

// At random, since a fixed gap could keep time with a gait or with the episodes.
RandomSteps sample_of(std::span<const PastEpisode> episodes) {
  const double share = static_cast<double>(kStepsSampled) / steps_in(episodes);
  const auto copy = [](std::span<const float> row) { return Vector(row.begin(), row.end()); };
  Random random;
  RandomSteps seen;
  for (const PastEpisode& episode : episodes) {
    seen.fell |= episode.ending == Ending::kTerminated;
    for (int step = 0; step < episode.steps; ++step) {
      if (!random.chance(share)) continue;
      seen.steps.push_back(
          {copy(episode.state(step)), copy(episode.action(step)), copy(episode.state(step + 1))});
    }
  }
  return seen;
}

}  // namespace

Task offline_task(Log log, Task known) {
  if (log.episodes.empty()) throw InputError("the log has no steps");
  Task task = std::move(known);
  if (task.state_size == 0) task.state_size = log.state_size();
  task.goal.validate("projection", task.state_size, /*needs_tolerance=*/true);
  log.validate(task.state_size,
               task.action_bounds.empty() ? log.action_size() : std::ssize(task.action_bounds),
               task.goal.size());
  if (task.action_bounds.empty()) task.action_bounds = action_bounds(log);
  task.make_environment = [] { return std::make_unique<NoEnvironment>(); };
  task.offline = true;
  task.costly = false;
  task.target.success = kNever;
  task.validation_interval = kUpdatesBetweenRecords;

  // No episode of a log need be long enough to cross the goal's range, as measuring assumes.
  const int given_limit = std::exchange(task.step_limit, kMaxStepLimit);
  task.validate();
  task.state_bounds.resize(task.state_size);
  if (task.subgoal.size() == 0) task.subgoal = task.goal.for_subgoals();
  std::vector<PastEpisode> unbroken = log.episodes;
  cut_at_jumps(unbroken, task.goal);
  const RandomSteps seen = sample_of(unbroken);
  measure_steps(task, seen);
  task.has_context |= goal_lies_still(task.goal, seen.steps);

  const int longest = std::ranges::max(unbroken, {}, &PastEpisode::steps).steps;
  task.step_limit = given_limit != 0 ? given_limit : std::min(longest, kLongestStepLimit);
  task.log = std::make_shared<Log>(std::move(log));
  return task;
}

}  // namespace hindsight::hac

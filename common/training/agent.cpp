#include <algorithm>
#include <utility>

#include <hindsight/common/support/stopwatch.h>
#include <hindsight/common/training/agent.h>

namespace hindsight {
namespace {

constexpr std::string_view kCheckpoint = "checkpoint";
constexpr double kSecondsBetweenPauses = 0.025;
// Validations thin out as a run grows, so that they stay a small share of it.
constexpr int kValidationGrowth = 16;

constexpr int kEpisodes = 100;
constexpr int kFewEpisodes = 20;

// Without a target, validation only draws the learning curve.
int curve_episodes(const TaskTerms& terms) { return terms.costly ? kFewEpisodes : kEpisodes; }

// The closing test cannot give up early, and a failed episode lasts to the step limit.
int test_episodes(const TaskTerms& terms, int validation_episodes,
                  std::span<const Progress> history) {
  if (!history.empty() && history.back().success_rate == 0) return kFewEpisodes;
  return terms.costly ? std::min(validation_episodes, kEpisodes) : validation_episodes;
}

}  // namespace

void Agent::start(TaskTerms terms, const Options& options, double seconds) {
  terms_ = std::move(terms);
  options_ = options;
  train_seconds_ = seconds;
}

Summary Agent::train(const Budget& budget) {
  Monitor nobody;
  return train(budget, nobody);
}

Summary Agent::train(const Budget& budget, Monitor& monitor) {
  const Budget limits = budget.resolved(terms_);
  const Target target{*limits.target_success, *limits.target_path_ratio};
  // A tick takes a step in every lane, and none may pass the budget.
  const std::int64_t last_step = *limits.max_steps - (*options_.lanes - 1);
  const Stopwatch clock;

  while (!monitor.interrupted()) {
    const std::int64_t steps = engine().counters().steps;
    const std::int64_t due =
        last_scheduled_validation_ +
        std::max(*options_.validation_interval, last_scheduled_validation_ / kValidationGrowth);
    // Only a scheduled validation ends the run early, so a stop and a resume change nothing.
    if (steps == last_scheduled_validation_ && solved(target)) break;
    if (steps >= due) {
      const std::int64_t previous = std::exchange(last_scheduled_validation_, steps);
      if (!validate(target, monitor)) last_scheduled_validation_ = previous;
      continue;
    }
    if (steps >= last_step || clock.seconds() >= limits.max_seconds) break;
    if (!engine().why_stopped().empty()) break;
    train_briefly(std::min(due, last_step));
    monitor.on_pause(summary());
  }

  if (!monitor.interrupted() && !validated_now()) validate(target, monitor);
  const int tests = test_episodes(terms_, *options_.validation_episodes, history_);
  const Evaluation test = timed_evaluation(
      {.episodes = tests, .seed = static_cast<std::uint64_t>(options_.seed)}, monitor);
  Summary result = summary();
  result.solved = solved(target);
  if (!result.solved) result.message = engine().why_stopped();
  if (!result.solved && result.message.empty()) result.message = engine().diagnosis();
  result.interrupted = test.episodes() < tests;
  if (!result.interrupted) {
    result.success_rate = test.success_rate();
    result.path_ratio = test.path_ratio();
  }
  return result;
}

// The length of a stretch follows the machine's speed, and has no effect on what is learned.
void Agent::train_briefly(std::int64_t until) {
  const std::int64_t planned = engine().counters().steps + steps_between_pauses_;
  const Stopwatch clock;
  engine().advance(std::min(planned, until));
  const double seconds = clock.seconds();
  train_seconds_ += seconds;
  if (seconds > 2 * kSecondsBetweenPauses) {
    steps_between_pauses_ = std::max<std::int64_t>(steps_between_pauses_ / 4, 1);
  } else if (seconds < kSecondsBetweenPauses && planned <= until) {
    steps_between_pauses_ *= 2;
  }
}

bool Agent::validate(const Target& target, Monitor& monitor) {
  const Engine::Counters counters = engine().counters();
  // New episodes each time: a policy cannot pass by suiting one fixed set.
  EvaluationRequest request{
      .episodes = curve_episodes(terms_),
      .seed = Random(options_.seed, Purpose::kValidationEpisodes, counters.steps).bits(),
      .purpose = Purpose::kValidationEpisodes};
  if (target.success != kNever) {
    request.episodes = *options_.validation_episodes;
    request.target = target;
  }
  const Evaluation evaluation = timed_evaluation(request, monitor);
  if (monitor.interrupted()) return false;

  Progress progress{counters.steps,
                    counters.episodes,
                    counters.unstable_episodes,
                    evaluation.episodes(),
                    train_seconds_,
                    eval_seconds_,
                    evaluation.success_rate(),
                    evaluation.mean_steps(),
                    evaluation.path_ratio().value_or(kUnknown)};
  for (int level = 0; level < options_.levels; ++level) {
    progress.levels[level] = engine().take_progress(level);
  }
  if (validated_now()) history_.pop_back();
  history_.push_back(progress);
  monitor.on_validation(progress);
  return true;
}

Evaluation Agent::timed_evaluation(EvaluationRequest request, Monitor& monitor) {
  if (monitor.interrupted()) return {};
  request.interrupted = [&monitor, so_far = summary()] {
    monitor.on_evaluating(so_far);
    return monitor.interrupted();
  };
  const Stopwatch clock;
  const Evaluation evaluation = evaluate(request);
  eval_seconds_ += clock.seconds();
  return evaluation;
}

bool Agent::validated_now() {
  return !history_.empty() && history_.back().steps == engine().counters().steps;
}

bool Agent::solved(const Target& target) {
  if (!validated_now()) return false;
  const Progress& last = history_.back();
  return last.validation_episodes >= *options_.validation_episodes &&
         last.success_rate >= target.success && !(last.path_ratio > target.path_ratio);
}

Summary Agent::summary() {
  const Engine::Counters counters = engine().counters();
  return {.task = terms_.name,
          .levels = options_.levels,
          .seed = options_.seed,
          .steps = counters.steps,
          .episodes = counters.episodes,
          .unstable_episodes = counters.unstable_episodes,
          .train_seconds = train_seconds_,
          .eval_seconds = eval_seconds_};
}

void Agent::save_checkpoint(const std::filesystem::path& path) {
  const Archive archive = Archive::create(kCheckpoint);
  serialize(archive);
  archive.write(path);
}

void Agent::load_checkpoint(const std::filesystem::path& path) {
  serialize(Archive::open(path, kCheckpoint));
}

void Agent::serialize(const Archive& archive) {
  const auto must_match = [&archive](std::string_view name, std::int64_t ours) {
    std::int64_t stored = ours;
    archive.value(name, stored);
    if (stored == ours) return;
    archive.refuse("its " + std::string(name) + " is " + std::to_string(stored) +
                   ", but the agent's is " + std::to_string(ours));
  };
  must_match("levels", options_.levels);
  must_match("horizon", *options_.horizon);
  must_match("lanes", *options_.lanes);
  must_match("seed", options_.seed);
  archive.vector("history", history_);
  archive.value("last_scheduled_validation", last_scheduled_validation_);
  archive.value("train_seconds", train_seconds_);
  archive.value("eval_seconds", eval_seconds_);
  engine().serialize(archive);
  if (last_scheduled_validation_ < 0 || last_scheduled_validation_ > engine().counters().steps) {
    archive.refuse("its counters are out of range");
  }
}

}  // namespace hindsight

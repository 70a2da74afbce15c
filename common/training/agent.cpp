#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include <hindsight/common/support/error.h>
#include <hindsight/common/support/stopwatch.h>
#include <hindsight/common/training/agent.h>

namespace hindsight {
namespace {

constexpr std::string_view kCheckpoint = "checkpoint";
constexpr double kSecondsBetweenPauses = 0.025;
// How far past max_seconds an episode or the closing test may go, so that a quick one is never cut.
constexpr double kSecondsOfGrace = 0.25;
// Where steps are dear: for a point of the curve where there is no target, and for a playoff.
constexpr int kFewForTheCurve = 20;
constexpr int kFewForAPlayoff = 40;

}  // namespace

// One call of train().
struct Agent::Call {
  Budget budget;
  Monitor* monitor;
  Stopwatch clock;

  Target target() const { return {*budget.target_success, *budget.target_path_ratio}; }
  double last_second() const { return budget.max_seconds + kSecondsOfGrace; }
};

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
  const Call call{budget.resolved(terms_), &monitor};
  if (terms_.offline) return train_offline(call);
  if (train_until_done(call) &&
      (is_validated(call.target()) || validate(call, /*scheduled=*/false))) {
    play_off(call);
  }
  const int episodes = test_episodes();
  const Evaluation test = play(
      &Engine::evaluate, {.episodes = episodes, .seed = static_cast<std::uint64_t>(options_.seed)},
      call, call.last_second());

  Summary result = summary();
  result.solved = is_validated(call.target()) && last_validation_.passed != 0;
  if (!result.solved) result.message = engine().why_stopped();
  if (!result.solved && result.message.empty() && call.target().success != kNever) {
    result.message = engine().diagnosis();
  }
  result.interrupted = test.episodes() < episodes && monitor.interrupted();
  if (result.interrupted || test.episodes() < kFewestEpisodes) return result;
  result.test_episodes = test.episodes();
  result.success_rate = test.success_rate();
  result.success_low = test.success_low();
  result.success_high = test.success_high();
  result.path_ratio = test.path_ratio();
  result.touched_rate = test.touched_rate();
  result.started_solved = test.started_solved();
  return result;
}

// There is nothing to validate on, so the history has only the losses.
Summary Agent::train_offline(const Call& call) {
  if (call.target().success != kNever) {
    throw InputError("target_success needs an environment, and this run has only a log");
  }
  const std::int64_t interval = *options_.validation_interval;
  const auto steps = [this] { return engine().counters().steps; };
  while (steps() < *call.budget.max_steps && call.clock.seconds() < call.budget.max_seconds &&
         !call.monitor->interrupted()) {
    const std::int64_t due = (steps() / interval + 1) * interval;
    train_briefly(call, std::min(due, *call.budget.max_steps));
    if (steps() == due) {
      record({}, kUnknown);
      call.monitor->on_validation(history_.back());
    }
    call.monitor->on_pause(summary());
  }
  Summary result = summary();
  result.interrupted = steps() < *call.budget.max_steps && call.monitor->interrupted();
  engine().add_findings(result);
  return result;
}

bool Agent::train_until_done(const Call& call) {
  // A tick takes a step in every lane, and none may pass the budget.
  const std::int64_t last_step = *call.budget.max_steps - (*options_.lanes - 1);
  while (!call.monitor->interrupted()) {
    const std::int64_t steps = engine().counters().steps;
    const std::int64_t due =
        schedule_.next(*options_.validation_interval, validation_allowance(terms_));
    if (steps >= due && !validate(call, /*scheduled=*/true)) return false;
    // Only a scheduled validation ends the run early, so a stop and a resume change nothing.
    if (steps > 0 && steps == schedule_.last) {
      if (!is_validated(call.target()) && !validate(call, /*scheduled=*/false)) return false;
      if (last_validation_.passed != 0) return true;
    }
    if (steps >= due) continue;
    const double reserve = std::min(2 * seconds_for_test(call.budget), call.budget.max_seconds / 3);
    if (steps >= last_step || call.clock.seconds() + reserve >= call.budget.max_seconds ||
        !engine().why_stopped().empty()) {
      return true;
    }
    train_briefly(call, std::min(due, last_step));
    call.monitor->on_pause(summary());
  }
  return false;
}

// The length of a stretch follows the machine's speed, and has no effect on what is learned.
void Agent::train_briefly(const Call& call, std::int64_t until) {
  const std::int64_t planned = engine().counters().steps + steps_between_pauses_;
  const Stopwatch clock;
  engine().advance(std::min(planned, until),
                   [&call] { return call.clock.seconds() > call.last_second(); });
  const double seconds = clock.seconds();
  train_seconds_ += seconds;
  if (seconds > 2 * kSecondsBetweenPauses) {
    steps_between_pauses_ = std::max<std::int64_t>(steps_between_pauses_ / 4, 1);
  } else if (seconds < kSecondsBetweenPauses && planned <= until) {
    steps_between_pauses_ *= 2;
  }
}

bool Agent::validate(const Call& call, bool scheduled) {
  const std::int64_t steps = engine().counters().steps;
  // New episodes each time: a policy cannot pass by suiting one fixed set.
  EvaluationRequest request{
      .episodes = terms_.costly ? kFewForTheCurve : kFewestEpisodes,
      .seed = Random(options_.seed, Purpose::kValidationEpisodes, steps).bits(),
      .purpose = Purpose::kValidationEpisodes,
      .longest_stall = schedule_.plays_whole_episodes() ? kMaxStepLimit : longest_stall_};
  std::optional<SequentialTest> test;
  bool decided = false;
  if (call.target().success != kNever) {
    request.episodes = test.emplace(call.target(), *options_.validation_episodes).most_episodes();
    request.enough = [&](const Evaluation& so_far) { return decided = test->decided(so_far); };
  }
  const Evaluation evaluation =
      play(&Engine::evaluate_latest, request, call, validation_deadline(call));
  if (call.monitor->interrupted() || (!decided && evaluation.episodes() < request.episodes)) {
    return false;
  }

  const bool passed = test && test->passed();
  // The lower bound, so that a few lucky episodes count for little.
  const double score = evaluation.success_low();
  const bool best = passed || (score > 0 && score >= best_score_);
  // A run that stops here and goes on must end like one that never stopped, so only a scheduled
  // validation has a lasting effect.
  if (scheduled) {
    schedule_.last = steps;
    schedule_.steps_played += evaluation.steps_played();
    if (best) {
      engine().keep_latest();
      best_score_ = score;
    }
    // A pass is repeated after loading, and must then play out alike.
    if (!passed) ++schedule_.count;
    if (!passed && evaluation.successes() > 0) longest_stall_ = evaluation.longest_stall();
  } else if (best) {
    engine().prefer_latest();
  } else if (validation_is_loaded_ && last_validation_.passed != 0 &&
             last_validation_.steps == steps) {
    best_score_ = score;  // the environment is not the one in which it passed
  }
  last_validation_ = {steps, call.target(), passed ? 1 : 0};
  validation_is_loaded_ = false;
  record(evaluation, test ? test->success_rate(evaluation) : evaluation.success_rate());
  if (scheduled && !passed) engine().on_validation(history_.back().success_rate);
  call.monitor->on_validation(history_.back());
  return true;
}

void Agent::record(const Evaluation& evaluation, double success_rate) {
  const Counters counters = engine().counters();
  if (history_.empty() || history_.back().steps != counters.steps) {
    Progress& row = history_.emplace_back();
    for (int level = 0; level < options_.levels; ++level) {
      row.levels[level] = engine().take_progress(level);
    }
  }
  history_.back() = {counters.steps,
                     counters.episodes,
                     counters.unstable_episodes,
                     evaluation.episodes(),
                     train_seconds_,
                     eval_seconds_,
                     success_rate,
                     evaluation.mean_steps(),
                     evaluation.path_ratio().value_or(kUnknown),
                     history_.back().levels,
                     eval_steps_};
}

// The best of many validations was partly lucky, so it must beat the latest policy on new episodes.
void Agent::play_off(const Call& call) {
  const std::int64_t steps = engine().counters().steps;
  if (engine().policy_steps() == steps) return;
  const EvaluationRequest request{
      .episodes = terms_.costly ? kFewForAPlayoff : kFewestEpisodes,
      .seed = Random(options_.seed, Purpose::kPlayoffEpisodes, steps).bits(),
      .purpose = Purpose::kPlayoffEpisodes,
      .longest_stall = longest_stall_};
  const Evaluation kept = play(&Engine::evaluate, request, call, validation_deadline(call));
  const Evaluation latest =
      play(&Engine::evaluate_latest, request, call, validation_deadline(call));
  if (kept.episodes() == request.episodes && latest.successes() >= kept.successes()) {
    engine().prefer_latest();
  }
}

Evaluation Agent::play(Play policy, EvaluationRequest request, const Call& call, double deadline) {
  const auto over = [&] { return call.monitor->interrupted() || call.clock.seconds() > deadline; };
  if (over()) return {};
  request.interrupted = [&, so_far = summary()] {
    call.monitor->on_evaluating(so_far);
    return over();
  };
  const Stopwatch clock;
  const Evaluation evaluation = (engine().*policy)(request);
  eval_seconds_ += clock.seconds();
  eval_steps_ += evaluation.steps_played();
  return evaluation;
}

// As many as a validation may take, where they are cheap beside the training.
int Agent::test_episodes() const {
  if (terms_.costly || history_.empty()) return kFewestEpisodes;
  const double allowed = validation_allowance(terms_) * static_cast<double>(history_.back().steps);
  const double episodes = allowed / std::max(1.0, history_.back().mean_steps);
  return static_cast<int>(
      std::clamp<double>(episodes, kFewestEpisodes, *options_.validation_episodes));
}

// What the shortest closing test should take, with a margin. Nothing is set aside for one that
// would leave too little for training.
double Agent::seconds_for_test(const Budget& budget) const {
  if (history_.empty() || eval_steps_ == 0) return 0;
  const double steps = 1.5 * kFewestEpisodes * history_.back().mean_steps;
  const double seconds = steps * eval_seconds_ / static_cast<double>(eval_steps_);
  return seconds < budget.max_seconds / 3 ? seconds : 0;
}

double Agent::validation_deadline(const Call& call) const {
  return call.budget.max_seconds - seconds_for_test(call.budget) + kSecondsOfGrace / 2;
}

// A loaded pass does not count until it is repeated in the environment at hand.
bool Agent::is_validated(const Target& target) {
  return last_validation_.steps == engine().counters().steps &&
         last_validation_.target.success == target.success &&
         last_validation_.target.path_ratio == target.path_ratio &&
         !(validation_is_loaded_ && last_validation_.passed != 0);
}

Summary Agent::summary() {
  const Counters counters = engine().counters();
  Summary result{.task = terms_.name,
                 .levels = options_.levels,
                 .seed = options_.seed,
                 .steps = counters.steps,
                 .episodes = counters.episodes,
                 .unstable_episodes = counters.unstable_episodes,
                 .train_seconds = train_seconds_,
                 .eval_seconds = eval_seconds_,
                 .eval_steps = eval_steps_,
                 .policy_steps = engine().policy_steps(),
                 .offline = terms_.offline};
  engine().name_stack(result);
  return result;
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
  archive.value("train_seconds", train_seconds_);
  archive.value("eval_seconds", eval_seconds_);
  if (archive.version() == 1) {
    load_format_1(archive);
  } else {
    archive.vector("history", history_);
    archive.value("schedule", schedule_);
    archive.value("verdict", last_validation_);
    archive.value("best_score", best_score_);
    archive.value("longest_stall", longest_stall_);
    archive.value("eval_steps", eval_steps_);
  }
  engine().serialize(archive);
  if (!archive.loading()) return;
  validation_is_loaded_ = true;
  for (const std::int64_t count :
       {schedule_.last, schedule_.count, schedule_.steps_played, eval_steps_}) {
    if (count < 0 || count > kMaxCount || schedule_.last > engine().counters().steps) {
      archive.refuse("its counters are out of range");
    }
  }
}

// It counted no steps of evaluation, and kept no policy but the latest.
void Agent::load_format_1(const Archive& archive) {
  std::vector<std::array<std::byte, offsetof(Progress, eval_steps)>> rows;
  archive.vector("history", rows);
  history_.assign(rows.size(), {});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(rows[i], std::as_writable_bytes(std::span(&history_[i], 1)).begin());
  }
  archive.value("last_scheduled_validation", schedule_.last);
}

}  // namespace hindsight

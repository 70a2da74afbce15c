#include <algorithm>
#include <string>

#include <fmt/format.h>

#include <hindsight/hac/contest/contest.h>
#include <hindsight/hac/contest/handover.h>
#include <hindsight/hac/logs/offline_session.h>
#include <hindsight/hac/plan/choice.h>

namespace hindsight::hac {
namespace {

// Before these, a stack that shows nothing may only be starting.
constexpr std::int64_t kStepsToFirstReview = 6000;
constexpr std::int64_t kEpisodesToFirstReview = 30;

std::unique_ptr<Session<Stack>> session_for(const Task& task, const Plan& plan,
                                            std::int64_t steps_spent) {
  if (task.offline) return std::make_unique<OfflineSession>(task, plan.options, 0, plan);
  return std::make_unique<Session<Stack>>(plan.early_ends.applied_to(task), plan.options,
                                          steps_spent, plan);
}

std::string name_of(const Plan& plan) {
  if (plan.options.levels == 1) return "one level";
  return fmt::format("{} levels with a {} on top", plan.options.levels,
                     plan.settings.top == Top::kTable ? "table" : "network");
}

}  // namespace

Contest::Contest(const MeasuredTask& measured, const Plan& plan)
    : task_(measured.task),
      open_(plan.settings.rival.value_or(false)),
      sessions_{session_for(task_, plan, measured.steps)},
      turns_(std::max(kStepsToFirstReview, kEpisodesToFirstReview * task_.step_limit)) {}

void Contest::advance(std::int64_t steps, const std::function<bool()>& overdue) {
  if (other_may_go_on() && !active().why_stopped().empty()) {
    Turns turns = turns_;
    turns.give_up(counters().steps, /*on_trial=*/!sessions_[1]);
    take(turns);
  }
  active().advance(steps - counters().steps + active().counters().steps, overdue);
}

void Contest::on_validation(double success_rate) {
  if (!open_) return;
  Turns turns = turns_;
  turns.on_validation(counters().steps, success_rate, active().learner().top().explored());
  take(turns);
}

// A first stack that gives up ends the run, once it has beaten its rival.
bool Contest::other_may_go_on() const {
  if (!sessions_[1]) return open_;
  return (turns_.active() == 1 || turns_.leader() == 1) &&
         sessions_[1 - turns_.active()]->why_stopped().empty();
}

std::string Contest::why_stopped() const { return other_may_go_on() ? "" : active().why_stopped(); }

void Contest::take(const Turns& turns) {
  if (!sessions_[turns.active()]) {
    sessions_[1] = session_for(task_, plan_rival(task_, first().learner().plan()), 0);
    hand_over(first().learner(), sessions_[1]->learner());
  }
  turns_ = turns;
}

Counters Contest::counters() const {
  const Counters own = sessions_[0]->counters();
  const Counters rivals = sessions_[1] ? sessions_[1]->counters() : Counters{};
  return {own.steps + rivals.steps, own.episodes + rivals.episodes,
          own.unstable_episodes + rivals.unstable_episodes};
}

void Contest::name_stack(Summary& summary) {
  if (winner_index() == 0) return;
  const Plan& plan = winner().learner().plan();
  summary.levels = plan.options.levels;
  summary.takeover =
      fmt::format("the policy has {}, which validated better than the {} planned first",
                  name_of(plan), name_of(first().learner().plan()));
}

LevelProgress Contest::take_progress(int level) {
  return level < active().learner().hierarchy().levels ? active().take_progress(level)
                                                       : LevelProgress{};
}

void Contest::keep_latest() {
  active().keep_latest();
  kept_.by = turns_.active();
  kept_.at = counters().steps;
}

void Contest::prefer_latest() {
  active().prefer_latest();
  kept_.latest_preferred_at = counters().steps;
}

bool Contest::gives_latest() const { return kept_.latest_preferred_at == counters().steps; }

// Until a policy has been kept, nothing speaks against the first stack.
int Contest::winner_index() const {
  return gives_latest() && kept_.at >= 0 ? turns_.active() : static_cast<int>(kept_.by);
}

std::int64_t Contest::policy_steps() const {
  if (!sessions_[1]) return sessions_[0]->policy_steps();
  return gives_latest() || kept_.at < 0 ? counters().steps : kept_.at;
}

void Contest::serialize(const Archive& archive) {
  first().serialize(archive);
  if (!open_ || (archive.loading() && !archive.contains("contest.turns"))) return;
  const Archive group = archive.group("contest");
  group.value("turns", turns_);
  group.value("kept", kept_);
  if (archive.loading()) sessions_[1].reset();
  if (archive.loading() ? group.contains("rival.counters") : sessions_[1] != nullptr) {
    serialize_rival(group.group("rival"));
  }
  if (!turns_.valid() || kept_.by < 0 || kept_.by > 1 || !sessions_[kept_.by] ||
      !sessions_[turns_.active()]) {
    archive.refuse("its counters are out of range");
  }
}

// No config has the rival's options, and a later version's defaults must not change them.
void Contest::serialize_rival(const Archive& archive) {
  Plan plan =
      sessions_[1] ? sessions_[1]->learner().plan() : plan_rival(task_, first().learner().plan());
  OptionTable table;
  plan.settings.declare(table);
  for (const Option& option : table.options()) {
    std::string text = option.text();
    const Archive stored = archive.group("option");
    if (!archive.loading() || stored.contains(option.name)) stored.text(option.name, text);
    option.set(text);
  }
  archive.value("levels", plan.options.levels);
  archive.value("horizon", *plan.options.horizon);
  if (archive.loading())
    sessions_[1] = session_for(task_, make_plan(task_, validated(plan.options), plan.settings), 0);
  sessions_[1]->serialize(archive);
}

}  // namespace hindsight::hac

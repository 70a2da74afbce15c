#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/logs/lessons.h>
#include <hindsight/hac/plan/outline.h>

namespace hindsight::hac {
namespace {

// Episodes are sampled and held out in pieces, so that a log of one long drive can be too.
constexpr int kLongestPiece = 1000;
constexpr int kPiecesForOneHeldOut = 20;
constexpr int kMostHeldOut = 100;

// Updates grow with the numbers that level 0 must relate. A network on top must also carry values
// from far away.
constexpr int kUpdatesForNumber = 1000;
constexpr int kMostNumbers = 40;
constexpr int kMoreForTopNetwork = 3;
// Where practice follows, a few demonstrations are not to be learned by heart.
constexpr int kMostUpdatesForStep = 2;

std::vector<PastEpisode> in_pieces(std::span<const PastEpisode> episodes) {
  std::vector<PastEpisode> pieces;
  for (const PastEpisode& episode : episodes) {
    for (int first = 0; first < episode.steps; first += kLongestPiece) {
      pieces.push_back(episode.part(first, std::min(first + kLongestPiece, episode.steps)));
    }
  }
  return pieces;
}

void share_out(Lessons& lessons, int room) {
  const std::vector<PastEpisode> pieces = in_pieces(lessons.log.episodes);
  const std::size_t gap = std::max<std::size_t>(kPiecesForOneHeldOut, pieces.size() / kMostHeldOut);
  const double share = static_cast<double>(room - kLongestPiece) / steps_in(pieces);
  double credit = 0;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const PastEpisode& piece = pieces[index];
    credit += share * piece.steps;
    if (lessons.offline && index % gap == gap / 2) {
      lessons.held_out.push_back(piece);
    } else if (credit > 0) {
      lessons.stored.push_back(piece);
      credit -= piece.steps;
    }
  }
}

void check_choices(const Log& log, const Space& space) {
  for (std::size_t index = 0; index < log.episodes.size(); ++index) {
    for (int step = 0; step < log.episodes[index].steps; ++step) {
      if (space.is_action(log.episodes[index].action(step))) continue;
      throw InputError(fmt::format("the log's action in row {} of episode {} is none of the task's",
                                   step, index));
    }
  }
}

int updates_for(const Plan& plan, const Lessons& lessons) {
  const LevelSpace& lowest = plan.space.levels.front();
  const int numbers = std::min(plan.space.state_size() + lowest.choices.size(), kMostNumbers);
  const int updates =
      kUpdatesForNumber * numbers * (plan.settings.top == Top::kTable ? 1 : kMoreForTopNetwork);
  if (lessons.offline) return updates;
  return std::min<std::int64_t>(updates, kMostUpdatesForStep * steps_in(lessons.stored));
}

}  // namespace

void add_lessons(Plan& plan, const Task& task) {
  if (!plan.reaches_subgoals) throw InputError("this learner cannot learn from a log; use hac");
  Lessons lessons{.log = *task.log, .offline = task.offline};
  lessons.log.validate(task.state_size, plan.space.action_size(), task.goal.size());
  if (task.discrete_actions) check_choices(lessons.log, plan.space);
  std::string note = fmt::format("the log has {} steps in {} episodes",
                                 steps_in(lessons.log.episodes), lessons.log.episodes.size());
  if (const std::int64_t jumps = cut_at_jumps(lessons.log.episodes, task.goal); jumps > 0) {
    note += fmt::format("; {} of those steps are jumps, and are taken as ends of episodes", jumps);
  }
  share_out(lessons, *plan.settings.replay_steps);
  lessons.updates = updates_for(plan, lessons);
  plan.bytes += Replay::bytes_per_step(plan.space) * steps_in(lessons.stored);
  plan.notes.push_back(note);
  plan.notes.push_back(fmt::format("the networks learn from {} of its steps, in {} updates",
                                   steps_in(lessons.stored), lessons.updates));
  plan.lessons = std::make_shared<Lessons>(std::move(lessons));
}

Plan plan_offline(const Task& task, const Options& options, const Settings& settings) {
  const bool table = settings.top == Top::kTable ||
                     (settings.top == Top::kAuto && options.levels != 1 && table_suits(task));
  Options chosen = options;
  if (options.levels == kAutoLevels && !table) chosen.levels = 1;
  // Progress toward a near subgoal needs few steps of bootstrapping, where errors would grow
  // unchecked. Nothing would correct optimism either.
  Settings usual{.optimism = 1, .limit_effort = false};
  if (table && !settings.sigmoid_q) usual.progress_reward = true;
  Settings filled = settings.or_else(usual);
  filled.top = table ? Top::kTable : Top::kNetwork;
  return make_plan(task, chosen, filled);
}

}  // namespace hindsight::hac

#include <algorithm>
#include <cmath>

#include <hindsight/hac/replay/hindsight_sampler.h>

namespace hindsight::hac {
namespace {

// The primitive steps that an attempt of `level` can take.
int longest_attempt(const Hierarchy& hierarchy, int level) {
  double steps = 1;
  for (int below = 0; below < level; ++below) steps *= hierarchy.attempts(below);
  return static_cast<int>(std::min<double>(steps, kMaxStepLimit));
}

}  // namespace

HindsightSampler::HindsightSampler(const Plan& plan, int level)
    : plan_(&plan),
      level_(level),
      longest_window_(longest_attempt(plan.space.hierarchy, level)),
      goal_(plan.space.levels[level].goal.size()),
      subgoal_(plan.space.levels[level].choices.size()) {}

bool HindsightSampler::ready(std::span<const Replay> lanes) const {
  return std::ranges::all_of(lanes, [this](const Replay& replay) {
    return (level_ == 0 ? replay.steps() : replay.attempts(level_).size()) > 0;
  });
}

void HindsightSampler::fill(std::span<const Replay> lanes, Random& random,
                            ActorCritic::Batch& batch) {
  random_ = &random;
  const Space& space = plan_->space;
  const Valuation& valuation = space.levels[level_].valuation;
  const double margin = level_ == space.hierarchy.top() ? plan_->settings.goal_margin : 0;

  for (std::size_t i = 0; i < batch.rewards.size(); ++i) {
    const Replay& replay = lanes[random_->below(static_cast<int>(lanes.size()))];
    const auto action = batch.column(batch.actions, i);
    const bool tested = draws_penalty(replay);
    const Stretch stretch = tested ? draw_penalty(replay, action) : draw_attempt(replay, action);
    const auto goal = tested && !plan_->settings.relabel_penalties
                          ? replay.goal(level_, stretch.first)
                          : draw_goal(replay, stretch);
    const bool reached = !tested && ends_at(space.levels[level_], replay, stretch, goal, margin);
    const Outcome worth =
        tested ? penalty(valuation)
               : outcome(valuation, reached, replay.terminated(stretch.last), stretch.steps());
    if (plan_->lessons) batch.examples[i] = replay.is_log();
    put_transition(space, level_, replay, stretch, goal, worth, batch, i);
    if (!tested) judged_.add(space.levels[level_], replay, stretch, goal, i);
  }
  judged_.settle(space.levels[level_], batch);
}

// The paper stores each of N attempts four times, with its own goal and three hindsight goals, and
// each of P penalties once: a share of P / (4N + P).
bool HindsightSampler::draws_penalty(const Replay& replay) {
  if (level_ == 0) return false;
  const double penalties = plan_->settings.penalty_weight * replay.penalties(level_).size();
  return random_->chance(penalties / (penalties + replay.attempts(level_).size()));
}

Stretch HindsightSampler::draw_penalty(const Replay& replay, std::span<float> action) {
  const Ring<Stretch>& penalties = replay.penalties(level_);
  const Stretch attempt = penalties[penalties.draw(*random_)][0];
  const auto proposed = replay.goal(level_ - 1, attempt.first);
  plan_->space.to_output(level_, replay.state(attempt.first), proposed, action);
  return attempt;
}

Stretch HindsightSampler::draw_attempt(const Replay& replay, std::span<float> action) {
  if (level_ == 0) {
    return draw_steps(plan_->space, replay, *plan_->settings.return_steps, *random_, action);
  }
  if (plan_->options.hindsight_actions && random_->chance(plan_->settings.window_share)) {
    return draw_window(replay, action);
  }
  const std::int64_t row = replay.attempts(level_).draw(*random_);
  const Stretch attempt = replay.attempts(level_)[row][0];
  plan_->space.to_output(level_, replay.state(attempt.first), replay.hindsight_actions(level_)[row],
                         action);
  return attempt;
}

// Any stretch that the level below could have covered in one attempt is as good a hindsight action
// as one that it was asked to cover, and there are hundreds of times as many.
Stretch HindsightSampler::draw_window(const Replay& replay, std::span<float> action) {
  const Space& space = plan_->space;
  std::int64_t first = replay.draw_step(*random_);
  // An open attempt's own goal is not on record yet, and without hindsight there is no other.
  while (!plan_->options.hindsight_goals && !replay.has_goal(level_, first))
    first = replay.draw_step(*random_);
  std::int64_t last =
      std::min(first + random_->below(longest_window_), replay.segment_end(level_, first));
  while (true) {
    space.levels[level_ - 1].goal.achieved(replay.next_state(last), subgoal_);
    const bool within_reach = space.to_output(level_, replay.state(first), subgoal_, action);
    if (within_reach || last == first) return {first, last};
    last = first + (last - first) * 3 / 4;
  }
}

std::span<const float> HindsightSampler::draw_goal(const Replay& replay, Stretch stretch) {
  const Settings& settings = plan_->settings;
  const bool relabel = plan_->options.hindsight_goals;
  // Hindsight goals are near, and an episode's own goal meets only that episode's states. The
  // goals set in other episodes join far places that no one episode has.
  const bool other = relabel && !replay.is_log() && level_ == plan_->space.hierarchy.top() &&
                     random_->chance(*settings.other_goal_share);
  if (other || !relabel || !random_->chance(settings.hindsight_share)) {
    const std::int64_t step = other ? replay.draw_step(*random_) : stretch.first;
    if (replay.has_goal(level_, step)) return replay.goal(level_, step);
  }
  const std::int64_t end = replay.segment_end(level_, stretch.last);
  std::int64_t step = end;
  if (settings.future_goals) {
    step = stretch.last + random_->below(static_cast<int>(end - stretch.last) + 1);
  } else if (!random_->chance(1.0 / 3)) {
    // The authors' code takes the end of the last attempt, and of two from anywhere in the segment.
    step -= random_->below(static_cast<int>(end - replay.segment_begin(level_, stretch.first)) + 1);
    if (level_ > 0) step = replay.segment_end(level_ - 1, step);
  }
  plan_->space.levels[level_].goal.achieved(replay.next_state(step), goal_);
  return goal_;
}

}  // namespace hindsight::hac

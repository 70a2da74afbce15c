#include <algorithm>
#include <cmath>

#include <hindsight/hac/sampler.h>

namespace hindsight::hac {

Sampler::Sampler(const Plan& plan, int level)
    : plan_(&plan),
      level_(level),
      random_(plan.options.seed, Purpose::kReplay, level),
      goal_(plan.space.levels[level].goal.size()),
      subgoal_(plan.space.levels[level].choice_size()) {}

bool Sampler::ready(std::span<const Replay> lanes) const {
  return std::ranges::all_of(lanes, [this](const Replay& replay) {
    return (level_ == 0 ? replay.steps() : replay.attempts(level_).size()) > 0;
  });
}

void Sampler::fill(std::span<const Replay> lanes, ActorCritic::Batch& batch) {
  const Space& space = plan_->space;
  const Valuation& valuation = space.levels[level_].valuation;
  const std::size_t input_size = space.levels[level_].input_size();
  const std::size_t action_size = space.levels[level_].choice_size();

  for (std::size_t i = 0; i < batch.rewards.size(); ++i) {
    const Replay& replay = lanes[random_.below(static_cast<int>(lanes.size()))];
    const auto action = std::span(batch.actions).subspan(i * action_size, action_size);
    const bool tested = draws_penalty(replay);
    const Stretch stretch = tested ? draw_penalty(replay, action) : draw_attempt(replay, action);
    const auto goal = draw_goal(replay, stretch);
    const auto next_state = replay.next_state(stretch.last);
    const Outcome worth = tested ? penalty(valuation)
                                 : outcome(valuation, space.reached(level_, next_state, goal),
                                           replay.terminated(stretch.last));
    batch.rewards[i] = worth.reward;
    batch.discounts[i] = worth.discount;
    space.encode(level_, replay.state(stretch.first), goal,
                 std::span(batch.inputs).subspan(i * input_size, input_size));
    space.encode(level_, next_state, goal,
                 std::span(batch.next_inputs).subspan(i * input_size, input_size));
  }
}

// The paper stores each of N attempts four times, with its own goal and three hindsight goals, and
// each of P penalties once: a share of P / (4N + P).
bool Sampler::draws_penalty(const Replay& replay) {
  if (level_ == 0) return false;
  const double penalties = plan_->settings.penalty_weight * replay.penalties(level_).size();
  return random_.chance(penalties / (penalties + replay.attempts(level_).size()));
}

Stretch Sampler::draw_penalty(const Replay& replay, std::span<float> action) {
  const Ring<Stretch>& penalties = replay.penalties(level_);
  const Stretch attempt = penalties[penalties.draw(random_)][0];
  const auto proposed = replay.goal(level_ - 1, attempt.first);
  plan_->space.to_output(level_, replay.state(attempt.first), proposed, action);
  return attempt;
}

Stretch Sampler::draw_attempt(const Replay& replay, std::span<float> action) {
  if (level_ == 0) {
    const std::int64_t step = replay.draw_step(random_);
    plan_->space.to_output(0, replay.state(step), replay.action(step), action);
    return {step, step};
  }
  if (plan_->options.hindsight_actions && random_.chance(plan_->settings.window_share)) {
    return draw_window(replay, action);
  }
  const std::int64_t row = replay.attempts(level_).draw(random_);
  const Stretch attempt = replay.attempts(level_)[row][0];
  plan_->space.to_output(level_, replay.state(attempt.first), replay.hindsight_actions(level_)[row],
                         action);
  return attempt;
}

// Any stretch that the level below could have covered in one attempt is as good a hindsight action
// as one that it was asked to cover, and there are hundreds of times as many.
Stretch Sampler::draw_window(const Replay& replay, std::span<float> action) {
  const Space& space = plan_->space;
  const std::int64_t first = replay.draw_step(random_);
  const int longest = space.hierarchy.horizon * std::pow(4, level_ - 1);
  int length =
      std::min<std::int64_t>(random_.below(longest), replay.segment_end(level_, first) - first);
  for (;; length = length * 3 / 4) {
    space.levels[level_ - 1].goal.achieved(replay.next_state(first + length), subgoal_);
    if (space.to_output(level_, replay.state(first), subgoal_, action) || length == 0) break;
  }
  return {first, first + length};
}

std::span<const float> Sampler::draw_goal(const Replay& replay, Stretch stretch) {
  const bool hindsight =
      plan_->options.hindsight_goals && random_.chance(plan_->settings.hindsight_share);
  if (!hindsight && replay.has_goal(level_, stretch.first))
    return replay.goal(level_, stretch.first);
  const std::int64_t later = replay.segment_end(level_, stretch.last) - stretch.last;
  const std::int64_t step = stretch.last + random_.below(static_cast<int>(later) + 1);
  plan_->space.levels[level_].goal.achieved(replay.next_state(step), goal_);
  return goal_;
}

}  // namespace hindsight::hac

#include <algorithm>

#include <hindsight/hac/replay/proposal_sampler.h>

namespace hindsight::hac {
namespace {

constexpr int kTop = 1;
// Most hindsight goals are where the object lay already. A few teach it to be left alone.
constexpr double kShareOfIdleGoals = 0.3;
// In tolerances. A goal right on the object would give its frame no direction.
constexpr double kGoalJitter = 0.3;

}  // namespace

ProposalSampler::ProposalSampler(const Plan& plan) : plan_(&plan), goal_(plan.space.goal_size()) {}

bool ProposalSampler::ready(std::span<const Replay> lanes) const {
  return std::ranges::all_of(lanes,
                             [](const Replay& each) { return each.attempts(kTop).size() > 0; });
}

void ProposalSampler::fill(std::span<const Replay> lanes, Random& random,
                           ActorCritic::Batch& batch) {
  const Space& space = plan_->space;
  const LevelSpace& top = space.levels[kTop];
  for (std::size_t i = 0; i < batch.rewards.size(); ++i) {
    const Replay& replay = lanes[random.below(static_cast<int>(lanes.size()))];
    const Ring<Stretch>& attempts = replay.attempts(kTop);
    Stretch attempt = attempts[attempts.draw(random)][0];
    while (!draw_goal(replay, attempt, random)) attempt = attempts[attempts.draw(random)][0];

    space.to_output(kTop, replay.state(attempt.first), replay.goal(0, attempt.first),
                    batch.column(batch.actions, i), goal_);
    const bool reached = ends_at(top, replay, attempt, goal_, plan_->settings.goal_margin);
    const Outcome worth = outcome(top.valuation, reached, replay.terminated(attempt.last));
    if (plan_->lessons) batch.examples[i] = replay.is_log();
    put_transition(space, kTop, replay, attempt, goal_, worth, batch, i);
    judged_.add(top, replay, attempt, goal_, i);
  }
  judged_.settle(top, batch);
}

bool ProposalSampler::draw_goal(const Replay& replay, Stretch attempt, Random& random) {
  const Settings& settings = plan_->settings;
  const bool relabel = plan_->options.hindsight_goals;
  if (!relabel || !random.chance(settings.hindsight_share)) {
    const bool other = relabel && !replay.is_log() && random.chance(*settings.other_goal_share);
    const std::int64_t step = other ? replay.draw_step(random) : attempt.first;
    std::ranges::copy(replay.goal(kTop, replay.has_goal(kTop, step) ? step : attempt.first),
                      goal_.begin());
    return true;
  }
  const Projection& object = plan_->space.levels[kTop].goal;
  const auto later = static_cast<int>(replay.segment_end(kTop, attempt.last) - attempt.last);
  object.achieved(replay.next_state(attempt.last + random.below(later + 1)), goal_);
  if (object.reached(replay.state(attempt.first), goal_) && !random.chance(kShareOfIdleGoals)) {
    return false;
  }
  for (int i = 0; i < object.size(); ++i) {
    const Coordinate& coordinate = object.coordinates[i];
    if (!coordinate.ignored())
      goal_[i] += kGoalJitter * coordinate.tolerance * random.uniform(-1, 1);
  }
  return true;
}

}  // namespace hindsight::hac

#include <algorithm>
#include <utility>

#include <hindsight/common/options/option.h>
#include <hindsight/hac/hiro/learner.h>
#include <hindsight/hac/hiro/rules.h>

namespace hindsight::hac::hiro {
namespace {

// TD3's settings (Fujimoto et al. 2018).
constexpr int kCriticStepsPerActorStep = 2;
constexpr double kTargetNoise = 0.2;
constexpr double kTargetNoiseLimit = 0.5;

}  // namespace

Learner::Learner(Workers& workers, Space space, const Options& options, const Settings& settings)
    : workers_(&workers),
      space_(std::move(space)),
      settings_(settings),
      levels_{make_level(kLower, options.seed), make_level(kUpper, options.seed)},
      correction_(space_, levels_[kLower].networks.actor()) {
  for (int lane = 0; lane < *options.lanes; ++lane) {
    replays_.emplace_back(space_, Rules{.hindsight_actions = false},
                          settings.replay_steps / *options.lanes);
  }
}

Learner::Level Learner::make_level(int level, std::uint64_t seed) const {
  const ActorCritic::Settings td3{.hidden_width = settings_.hidden_width,
                                  .hidden_depth = settings_.hidden_depth,
                                  .batch_size = settings_.batch_size,
                                  .actor_rate = static_cast<float>(settings_.actor_rate),
                                  .critic_rate = static_cast<float>(settings_.critic_rate),
                                  .bounded_q = false,
                                  .tau = static_cast<float>(settings_.tau),
                                  .action_penalty = static_cast<float>(settings_.action_penalty),
                                  .twin_critic = true};
  const double noise = level == kLower ? settings_.action_noise : settings_.subgoal_noise;
  return {LevelNetworks(space_, level, td3, {noise, settings_.random_actions}, seed),
          Random(seed, Purpose::kReplay, level)};
}

void Learner::act(int level, std::span<const Decision<Vector>> decisions) {
  levels_[level].networks.act(decisions);
}

void Learner::record(int lane, const Record<Vector>& record) {
  if (record.level == kLower) {
    levels_[kUpper].updates_due += settings_.updates_per_step;
    levels_[kLower].updates_due += settings_.updates_per_step * settings_.lower_updates;
  }
  replays_[lane].add(record);
}

void Learner::end_episode(int lane, const Trail<Vector>& /*trail*/, Ending /*ending*/) {
  replays_[lane].end_episode();
}

// One level after the other, since the correction reads the lower actor.
void Learner::learn() {
  if (levels_[kUpper].updates_due < 1) return;
  const bool ready = std::ranges::all_of(
      replays_, [](const Replay& replay) { return replay.attempts(kUpper).size() > 0; });
  for (const int level : {kLower, kUpper}) {
    for (double& due = levels_[level].updates_due; due >= 1; due -= 1) {
      if (ready) update(level);
    }
    levels_[level].networks.average(settings_.actor_averaging);
  }
}

void Learner::fill_batch(int level) {
  Random& random = levels_[level].random;
  ActorCritic::Batch& batch = levels_[level].networks.batch();
  const auto column = [&](nn::Floats& field, std::size_t index) {
    const std::size_t size = field.size() / batch.rewards.size();
    return std::span(field).subspan(index * size, size);
  };
  for (std::size_t i = 0; i < batch.rewards.size(); ++i) {
    const Replay& replay = replays_[random.below(static_cast<int>(replays_.size()))];
    const auto action = column(batch.actions, i);
    Stretch attempt{};
    Outcome worth{};
    if (level == kLower) {
      const std::int64_t step = replay.draw_step(random);
      attempt = {step, step};
      worth = lower_outcome(space_, replay, step);
      space_.to_output(kLower, replay.state(step), replay.action(step), action);
    } else {
      attempt = replay.attempts(kUpper)[replay.attempts(kUpper).draw(random)][0];
      worth = upper_outcome(space_, replay, attempt, settings_.reward);
      if (settings_.correction) {
        correction_.relabel(replay, attempt, levels_[kLower].networks.actor(), random, action);
      } else {
        space_.to_output(kUpper, replay.state(attempt.first), replay.goal(kLower, attempt.first),
                         action);
      }
    }
    batch.rewards[i] = worth.reward;
    batch.discounts[i] = worth.discount;
    const auto goal = replay.goal(level, attempt.first);
    space_.encode(level, replay.state(attempt.first), goal, column(batch.inputs, i));
    space_.encode(level, replay.next_state(attempt.last), goal, column(batch.next_inputs, i));
  }
  for (float& noise : batch.next_noise) {
    noise = std::clamp(kTargetNoise * random.normal(), -kTargetNoiseLimit, kTargetNoiseLimit);
  }
}

void Learner::update(int index) {
  Level& level = levels_[index];
  fill_batch(index);
  const bool with_actor = ++level.updates % kCriticStepsPerActorStep == 0;
  const ActorCritic::Statistics statistics = level.networks.update(*workers_, with_actor);
  if (!with_actor) return;
  level.latest = {.lowest_q = statistics.min_q,
                  .highest_q = statistics.max_q,
                  .critic_loss = statistics.critic_loss,
                  .actor_loss = statistics.actor_loss};
}

// HIRO neither reaches nor tests subgoals, so those rates are left unknown.
void Learner::take_progress(int level, LevelProgress& progress) {
  progress = std::exchange(levels_[level].latest, {});
}

float Learner::value(const Vector& state, const Vector& goal) {
  return levels_[kUpper].networks.value(state, goal);
}

Policy Learner::policy() const {
  return {space_,
          {levels_[kLower].networks.average_actor(), levels_[kUpper].networks.average_actor()}};
}

void Learner::serialize(const Archive& archive) {
  space_.serialize_scales(archive.group("space"));
  for (int lane = 0; lane < std::ssize(replays_); ++lane) {
    replays_[lane].serialize(archive.group("replay", lane));
  }
  for (const int index : {kLower, kUpper}) {
    Level& level = levels_[index];
    const Archive group = archive.group("level", index);
    level.networks.serialize(group);
    group.value("random", level.random);
    group.value("updates_due", level.updates_due);
    group.value("updates", level.updates);
    // Each tick ends with less than one update due at the upper level, and its share at the lower.
    if (!Range::closed(0, settings_.lower_updates + 2).contains(level.updates_due) ||
        !Range::closed(0, kMaxCount).contains(level.updates)) {
      archive.refuse("its counters are out of range");
    }
    group.value("latest", level.latest);
  }
}

}  // namespace hindsight::hac::hiro

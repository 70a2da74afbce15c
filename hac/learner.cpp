#include <algorithm>
#include <utility>

#include <hindsight/common/options/option.h>
#include <hindsight/hac/learner.h>

namespace hindsight::hac {
namespace {

// Updates wait until this many are due, so that threads meet seldom and weights stay in cache.
constexpr double kUpdatesInRound = 8;

ActorCritic::Settings network_settings(const Plan& plan, int level) {
  const Settings& settings = plan.settings;
  return {
      .hidden_width = settings.hidden_width,
      .hidden_depth = settings.hidden_depth,
      .batch_size = settings.batch_size,
      .shards = settings.shards,
      .actor_rate = static_cast<float>(settings.actor_rate),
      .critic_rate = static_cast<float>(settings.critic_rate),
      .bounded_q = settings.sigmoid_q,
      .tau = static_cast<float>(settings.tau),
      .action_penalty = static_cast<float>(settings.action_penalty),
      .huber_limit = static_cast<float>(settings.huber_limit),
      .optimism = static_cast<float>(settings.optimism),
      .action_scale = settings.scaled_inputs ? Vector() : plan.space.levels[level].choice_radius};
}

}  // namespace

Learner::Learner(Workers& workers, Plan plan) : workers_(&workers), plan_(std::move(plan)) {
  const int lanes = *plan_.options.lanes;
  for (int lane = 0; lane < lanes; ++lane) {
    replays_.emplace_back(space(), plan_.options.rules(), *plan_.settings.replay_steps / lanes);
  }
  for (int level = 0; level < hierarchy().levels; ++level) {
    const Settings& settings = plan_.settings;
    const double noise = level == 0 ? *settings.action_noise : *settings.subgoal_noise;
    levels_.push_back({LevelNetworks(space(), level, network_settings(plan_, level),
                                     {noise, *settings.random_actions}, plan_.options.seed),
                       Sampler(plan_, level)});
  }
}

void Learner::act(int level, std::span<const Decision<Vector>> decisions) {
  levels_[level].networks.act(decisions);
}

void Learner::record(int lane, const Record<Vector>& record) {
  if (record.level == 0) {
    const bool eager =
        replays_[lane].steps_seen() * std::ssize(replays_) < plan_.settings.eager_steps;
    schedule(*plan_.settings.updates_per_step * (eager ? 2 : 1));
  }
  replays_[lane].add(record);
}

void Learner::end_episode(int lane, const Trail<Vector>& /*trail*/, Ending /*ending*/) {
  replays_[lane].end_episode();
  schedule(plan_.settings.updates_per_episode);
}

void Learner::schedule(double top_updates) {
  for (Level& level : levels_) {
    level.updates_due +=
        top_updates * (&level == &levels_.back() ? 1 : *plan_.settings.lower_updates);
  }
}

void Learner::learn() {
  if (levels_.back().updates_due < kUpdatesInRound) return;
  // The top level has the most to do, so it starts first.
  workers_->for_each(hierarchy().levels, [this](int index) { update(hierarchy().top() - index); });
}

void Learner::update(int index) {
  Level& level = levels_[index];
  for (; level.updates_due >= 1; level.updates_due -= 1) {
    if (!level.sampler.ready(replays_)) continue;
    level.sampler.fill(replays_, level.networks.batch());
    const ActorCritic::Statistics statistics = level.networks.update(*workers_);
    Totals& totals = level.totals;
    totals.updates += 1;
    totals.critic_loss += statistics.critic_loss;
    totals.actor_loss += statistics.actor_loss;
    totals.lowest_q = std::min<double>(totals.lowest_q, statistics.min_q);
    totals.highest_q = std::max<double>(totals.highest_q, statistics.max_q);
  }
  level.networks.average(plan_.settings.actor_averaging);
}

void Learner::take_progress(int level, LevelProgress& progress) {
  const Totals totals = std::exchange(levels_[level].totals, {});
  if (totals.updates == 0) return;
  progress.lowest_q = totals.lowest_q;
  progress.highest_q = totals.highest_q;
  progress.critic_loss = totals.critic_loss / totals.updates;
  progress.actor_loss = totals.actor_loss / totals.updates;
}

float Learner::value(const Vector& state, const Vector& goal) {
  return levels_.back().networks.value(state, goal);
}

Policy Learner::policy() const {
  std::vector<nn::Mlp> actors;
  actors.reserve(levels_.size());
  for (const Level& level : levels_) actors.push_back(level.networks.average_actor());
  return {space(), std::move(actors)};
}

void Learner::serialize(const Archive& archive) {
  plan_.space.serialize_scales(archive.group("space"));
  for (int lane = 0; lane < std::ssize(replays_); ++lane) {
    replays_[lane].serialize(archive.group("replay", lane));
  }
  for (int index = 0; index < hierarchy().levels; ++index) {
    Level& level = levels_[index];
    const Archive group = archive.group("level", index);
    level.networks.serialize(group);
    level.sampler.serialize(group);
    group.value("updates_due", level.updates_due);
    // Each tick ends with less than a round due at the top, and its share at the other levels.
    const double most_due = kUpdatesInRound * std::max(*plan_.settings.lower_updates, 1.0) + 2;
    if (archive.loading() && !Range::closed(0, most_due).contains(level.updates_due)) {
      archive.refuse("its counters are out of range");
    }
    group.value("totals", level.totals);
  }
}

}  // namespace hindsight::hac

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/choosers/network_chooser.h>
#include <hindsight/hac/plan/plan.h>
#include <hindsight/hac/replay/hindsight_sampler.h>
#include <hindsight/hac/replay/progress_sampler.h>

namespace hindsight::hac {
namespace {

// TD3's smoothing of the target's action.
constexpr double kTargetNoise = 0.2;
constexpr double kTargetNoiseLimit = 0.5;
constexpr double kStepsToHalveCloning = 20'000;

ActorCritic untrained(const Plan& plan, const Settings& settings, int level, bool twin_critic,
                      float highest_value) {
  const LevelSpace& space = plan.space.levels[level];
  Random weights(plan.options.seed, Purpose::kWeights, level);
  return {{.input_size = space.view.size(),
           .action_size = space.choices.size(),
           .hidden_width = *settings.hidden_width,
           .hidden_depth = *settings.hidden_depth,
           .batch_size = settings.batch_size,
           .shards = settings.shards,
           .actor_rate = static_cast<float>(*settings.actor_rate),
           .critic_rate = static_cast<float>(*settings.critic_rate),
           .lowest_value = space.valuation.lowest,
           .highest_value = highest_value,
           .bounded_q = settings.sigmoid_q || *settings.cross_entropy,
           .cross_entropy = *settings.cross_entropy,
           .tau = static_cast<float>(*settings.tau),
           .action_penalty = static_cast<float>(*settings.action_penalty),
           .huber_limit = static_cast<float>(settings.huber_limit),
           .optimism = static_cast<float>(*settings.optimism),
           .twin_critic = twin_critic,
           .action_scale = settings.scaled_inputs ? Vector() : space.choices.radius},
          weights};
}

Exploration exploration(const Settings& settings, int level) {
  return {level == 0 ? *settings.action_noise : *settings.subgoal_noise, *settings.random_actions};
}

}  // namespace

NetworkChooser::NetworkChooser(const Seat& seat, Algorithm algorithm,
                               std::unique_ptr<Sampler> sampler)
    : NetworkChooser(seat, algorithm, std::move(sampler), seat.plan.settings) {}

NetworkChooser::NetworkChooser(const Seat& seat, Algorithm algorithm,
                               std::unique_ptr<Sampler> sampler, const Settings& settings)
    : seat_(seat),
      sampler_(std::move(sampler)),
      random_(seat.plan.options.seed, Purpose::kReplay, seat.level),
      networks_(untrained(seat.plan, settings, seat.level, algorithm == Algorithm::kTd3,
                          sampler_->highest_value())),
      average_actor_(networks_.actor()),
      runner_(seat.level, networks_.actor(), exploration(settings, seat.level)) {}

void NetworkChooser::act(std::span<const Decision<Vector>> decisions) {
  runner_.act(seat_.plan.space, networks_.actor(), decisions);
}

std::unique_ptr<Actor> NetworkChooser::actor() const {
  return std::make_unique<NetworkActor>(seat_.level, average_actor_);
}

void NetworkChooser::update(int count) {
  const std::span<const Replay> stores = sampler_->usable(seat_.replays);
  for (int done = 0; done < count && sampler_->ready(stores); ++done) update_once(stores);
  average_actor_.move_toward(networks_.actor(), *seat_.plan.settings.actor_averaging);
}

// The odds of following the log fall with practice, so that a poor one can be outgrown.
float NetworkChooser::cloning() const {
  if (!seat_.replays.back().is_log()) return 0;
  const double steps = seat_.replays.front().steps_seen() * *seat_.plan.options.lanes;
  const double weight = seat_.plan.settings.cloning;
  return weight / (1 + (1 - weight) * steps / kStepsToHalveCloning);
}

void NetworkChooser::update_once(std::span<const Replay> stores) {
  sampler_->fill(stores, random_, networks_.batch());
  networks_.batch().cloning = cloning();
  for (float& noise : networks_.batch().next_noise) {
    noise = std::clamp(kTargetNoise * random_.normal(), -kTargetNoiseLimit, kTargetNoiseLimit);
  }
  const bool with_actor = ++updates_ % 2 == 0 || !networks_.settings().twin_critic;
  const ActorCritic::Statistics statistics = networks_.update(seat_.workers, with_actor);
  if (!std::isfinite(statistics.critic_loss + statistics.actor_loss)) {
    throw DivergenceError(
        fmt::format("level {} diverged: its loss is no longer finite. Try a lower actor_rate and "
                    "critic_rate, and check that the task's states stay within their bounds",
                    seat_.level));
  }
  if (!with_actor) return;
  totals_.updates += 1;
  totals_.critic_loss += statistics.critic_loss;
  totals_.actor_loss += statistics.actor_loss;
  totals_.lowest_q = std::min<double>(totals_.lowest_q, statistics.min_q);
  totals_.highest_q = std::max<double>(totals_.highest_q, statistics.max_q);
}

// Of the choice that the averaged actor makes.
float NetworkChooser::value(const Vector& state, const Vector& goal) {
  const Space& space = seat_.plan.space;
  Vector choice(average_actor_.outputs());
  const Decision<Vector> decision{&state, &goal, &choice};
  runner_.act(space, average_actor_, std::span(&decision, 1));
  Vector input(average_actor_.inputs());
  Vector output(choice.size());
  space.encode(seat_.level, state, goal, input);
  space.to_output(seat_.level, state, choice, output, goal);
  float q = 0;
  networks_.value(input, output, std::span(&q, 1));
  return q;
}

void NetworkChooser::take_progress(LevelProgress& progress) {
  const Totals totals = std::exchange(totals_, {});
  if (totals.updates == 0) return;
  progress.lowest_q = totals.lowest_q;
  progress.highest_q = totals.highest_q;
  progress.critic_loss = totals.critic_loss / totals.updates;
  progress.actor_loss = totals.actor_loss / totals.updates;
}

void NetworkChooser::serialize(const Archive& archive) {
  networks_.serialize(archive);
  average_actor_.serialize(archive.group("average_actor"));
  archive.value("random", random_);
  // Format 1 has only one of these two: the first for TD3, the second for DDPG.
  if (!archive.loading() || archive.contains("updates")) archive.value("updates", updates_);
  if (!archive.loading() || archive.contains("totals")) archive.value("totals", totals_);
  if (updates_ < 0 || updates_ > kMaxCount) archive.refuse("its counters are out of range");
}

std::unique_ptr<Sampler> usual_sampler(const Seat& seat) {
  if (seat.level == 0 && *seat.plan.settings.progress_reward) {
    return std::make_unique<ProgressSampler>(seat.plan);
  }
  return std::make_unique<HindsightSampler>(seat.plan, seat.level);
}

std::unique_ptr<Chooser> ddpg_network(const Seat& seat) {
  return std::make_unique<NetworkChooser>(seat, NetworkChooser::Algorithm::kDdpg,
                                          usual_sampler(seat));
}

}  // namespace hindsight::hac

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/choosers/level_networks.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {
namespace {

ActorCritic untrained(const LevelSpace& space, ActorCritic::Settings settings, Random weights) {
  settings.input_size = space.input_size();
  settings.action_size = space.choice_size();
  settings.lowest_value = space.valuation.lowest;
  return {settings, weights};
}

}  // namespace

LevelNetworks::LevelNetworks(const Space& space, int level, ActorCritic::Settings settings,
                             const Exploration& exploration, std::uint64_t seed)
    : space_(&space),
      level_(level),
      exploration_(exploration),
      trained_(untrained(space.levels[level], std::move(settings),
                         Random(seed, Purpose::kWeights, level))),
      average_actor_(trained_.actor()),
      runner_(space, level, trained_.actor()) {}

void LevelNetworks::act(std::span<const Decision<Vector>> decisions) {
  const bool training = decisions.front().lane != Decision<Vector>::kNotTraining;
  runner_.act(*space_, training ? actor() : average_actor_, decisions,
              [this](const Decision<Vector>& decision, std::span<float> output) {
                if (decision.noise) explore(*decision.noise, output);
              });
}

void LevelNetworks::explore(Random& random, std::span<float> output) const {
  const bool uniform = random.chance(exploration_.uniform_share);
  for (float& value : output) {
    value = uniform ? random.uniform(-1, 1)
                    : std::clamp(value + exploration_.deviation * random.normal(), -1.0, 1.0);
  }
}

float LevelNetworks::value(const Vector& state, const Vector& goal) {
  check_point("state", state, space_->state_size());
  check_point("goal", goal, space_->levels[level_].goal.size());
  Vector choice;
  const Decision<Vector> decision{&state, &goal, &choice};
  act(std::span(&decision, 1));
  Vector input(space_->levels[level_].input_size());
  Vector output(choice.size());
  space_->encode(level_, state, goal, input);
  space_->to_output(level_, state, choice, output);
  float q = 0;
  trained_.value(input, output, std::span(&q, 1));
  return q;
}

ActorCritic::Statistics LevelNetworks::update(Workers& workers, bool with_actor) {
  const ActorCritic::Statistics statistics = trained_.update(workers, with_actor);
  if (std::isfinite(statistics.critic_loss + statistics.actor_loss)) return statistics;
  throw DivergenceError(
      fmt::format("level {} diverged: its loss is no longer finite. Try a lower actor_rate and "
                  "critic_rate, and check that the task's states stay within their bounds",
                  level_));
}

void LevelNetworks::serialize(const Archive& archive) {
  trained_.serialize(archive);
  average_actor_.serialize(archive.group("average_actor"));
}

}  // namespace hindsight::hac

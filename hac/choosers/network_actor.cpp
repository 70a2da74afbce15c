#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/choosers/discrete/action_heads.h>
#include <hindsight/hac/choosers/network_actor.h>
#include <hindsight/hac/nn/activations.h>

namespace hindsight::hac {

ActorRunner::ActorRunner(int level, const nn::Mlp& actor, const Exploration& exploration)
    : level_(level),
      exploration_(exploration),
      workspace_(actor, kBatch),
      inputs_(static_cast<std::size_t>(kBatch) * actor.inputs()),
      outputs_(static_cast<std::size_t>(kBatch) * actor.outputs()) {}

void ActorRunner::act(const Space& space, const nn::Mlp& actor,
                      std::span<const Decision<Vector>> decisions) {
  const std::size_t size = actor.outputs();
  while (!decisions.empty()) {
    const auto batch = decisions.first(std::min<std::size_t>(decisions.size(), kBatch));
    forward(space, actor, batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const auto output = std::span(outputs_).subspan(i * size, size);
      if (space.levels[level_].choices.discrete) {
        choose_discrete(space, output, batch[i]);
        continue;
      }
      if (batch[i].noise) explore(*batch[i].noise, output);
      space.to_choice(level_, *batch[i].state, output, *batch[i].choice, *batch[i].goal);
    }
    decisions = decisions.subspan(batch.size());
  }
}

void ActorRunner::forward(const Space& space, const nn::Mlp& actor,
                          std::span<const Decision<Vector>> batch) {
  const std::size_t size = actor.inputs();
  for (std::size_t i = 0; i < batch.size(); ++i) {
    space.encode(level_, *batch[i].state, *batch[i].goal,
                 std::span(inputs_).subspan(i * size, size));
  }
  const auto before_tanh = actor.forward(std::span(inputs_).first(batch.size() * size), workspace_);
  if (std::ranges::any_of(before_tanh, [](float value) { return std::isnan(value); })) {
    throw DivergenceError(fmt::format("level {} diverged: its actor puts out NaN", level_));
  }
  if (space.levels[level_].choices.discrete) {
    std::ranges::copy(before_tanh, outputs_.begin());
  } else {
    nn::tanh(before_tanh, std::span(outputs_).first(before_tanh.size()));
  }
}

void ActorRunner::choose_discrete(const Space& space, std::span<const float> values,
                                  const Decision<Vector>& decision) const {
  Vector& action = *decision.choice;
  ActionHeads(space.levels[level_].choices)
      .choose(values, action, decision.noise, exploration_.uniform_share);
  space.to_choice(level_, *decision.state, action, action, *decision.goal);
  for (float& number : action) number = std::round(number);
}

void ActorRunner::explore(Random& random, std::span<float> output) const {
  const bool uniform = random.chance(exploration_.uniform_share);
  for (float& value : output) {
    value = uniform ? random.uniform(-1, 1)
                    : std::clamp(value + exploration_.deviation * random.normal(), -1.0, 1.0);
  }
}

NetworkActor::NetworkActor(int level, nn::Mlp network)
    : network_(std::move(network)), runner_(level, network_) {}

// The sizes come from the tensors that the file really holds.
std::unique_ptr<Actor> NetworkActor::load(const Archive& archive, const Space& space, int level) {
  const Archive group = archive.group("actor");
  std::vector<int> sizes = {space.levels[level].view.size()};
  for (int layer = 0; group.contains(fmt::format("{}.bias", layer)); ++layer) {
    const std::size_t size = group.stored_bytes(fmt::format("{}.bias", layer)) / sizeof(float);
    const std::size_t bytes = group.stored_bytes(fmt::format("{}.weight", layer));
    if (bytes == 0 || bytes != sizeof(float) * size * sizes.back()) {
      group.refuse("its layers do not fit together");
    }
    sizes.push_back(static_cast<int>(size));
  }
  const ChoiceRange& choices = space.levels[level].choices;
  const int outputs = choices.discrete ? ActionHeads(choices).outputs() : choices.size();
  if (sizes.size() < 3 || sizes.back() != outputs) {
    group.refuse("an actor's layers are missing");
  }
  Random unused;
  nn::Mlp network(sizes, unused);
  network.serialize(group);
  return std::make_unique<NetworkActor>(level, std::move(network));
}

void NetworkActor::save(const Archive& archive) {
  if (!std::ranges::all_of(network_.parameters(), [](float x) { return std::isfinite(x); })) {
    throw DivergenceError(
        fmt::format("level {} diverged: its weights are no longer finite", runner_.level()));
  }
  network_.serialize(archive.group("actor"));
}

}  // namespace hindsight::hac

#include <algorithm>
#include <cmath>
#include <string>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/choosers/actor_runner.h>
#include <hindsight/hac/nn/activations.h>

namespace hindsight::hac {

ActorRunner::ActorRunner(const Space& space, int level, const nn::Mlp& actor)
    : level_(level),
      workspace_(actor, kBatch),
      inputs_(static_cast<std::size_t>(kBatch) * space.levels[level].input_size()),
      outputs_(static_cast<std::size_t>(kBatch) * space.levels[level].choice_size()) {}

void ActorRunner::forward(const Space& space, const nn::Mlp& actor,
                          std::span<const Decision<Vector>> batch) {
  const std::size_t size = actor.inputs();
  for (std::size_t i = 0; i < batch.size(); ++i) {
    space.encode(level_, *batch[i].state, *batch[i].goal,
                 std::span(inputs_).subspan(i * size, size));
  }
  const auto before_tanh = actor.forward(std::span(inputs_).first(batch.size() * size), workspace_);
  if (std::ranges::any_of(before_tanh, [](float value) { return std::isnan(value); })) {
    throw DivergenceError("level " + std::to_string(level_) + " diverged: its actor puts out NaN");
  }
  nn::tanh(before_tanh, std::span(outputs_).first(before_tanh.size()));
}

}  // namespace hindsight::hac

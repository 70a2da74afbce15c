#pragma once

#include <span>
#include <vector>

#include <hindsight/hac/nn/mlp.h>
#include <hindsight/hac/plan/space.h>

namespace hindsight::hac {

// Puts a batch of decisions to one level's actor, with memory made ahead.
class ActorRunner {
 public:
  ActorRunner(const Space& space, int level, const nn::Mlp& actor);

  // Calls perturb(decision, output) on each output in [-1, 1] before it becomes the choice.
  template <class Perturb>
  void act(const Space& space, const nn::Mlp& actor, std::span<const Decision<Vector>> decisions,
           Perturb&& perturb) {
    const std::size_t size = actor.outputs();
    while (!decisions.empty()) {
      const auto batch = decisions.first(std::min<std::size_t>(decisions.size(), kBatch));
      forward(space, actor, batch);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        const auto output = std::span(outputs_).subspan(i * size, size);
        perturb(batch[i], output);
        batch[i].choice->resize(size);
        space.to_choice(level_, *batch[i].state, output, *batch[i].choice);
      }
      decisions = decisions.subspan(batch.size());
    }
  }

 private:
  static constexpr int kBatch = 32;

  void forward(const Space& space, const nn::Mlp& actor, std::span<const Decision<Vector>> batch);

  int level_;
  nn::Workspace workspace_;
  Vector inputs_;   // (input size, kBatch)
  Vector outputs_;  // (choice size, kBatch)
};

}  // namespace hindsight::hac

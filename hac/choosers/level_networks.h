#pragma once

#include <cstdint>
#include <span>

#include <hindsight/hac/choosers/actor_critic.h>
#include <hindsight/hac/choosers/actor_runner.h>

namespace hindsight::hac {

// One level's actor and critic, in the world's terms. HAC and HIRO differ only in what they put
// into the batch.
class LevelNetworks {
 public:
  struct Exploration {
    double deviation;      // as a share of half the choices' range
    double uniform_share;  // of the noisy choices
  };

  // `space` must outlive the networks. It supplies the sizes and the lowest value of `settings`.
  LevelNetworks(const Space& space, int level, ActorCritic::Settings settings,
                const Exploration& exploration, std::uint64_t seed);

  void act(std::span<const Decision<Vector>> decisions);
  // Of the choice that the averaged actor makes.
  float value(const Vector& state, const Vector& goal);

  ActorCritic::Batch& batch() { return trained_.batch(); }
  // Throws DivergenceError if a loss is not finite.
  ActorCritic::Statistics update(Workers& workers, bool with_actor = true);
  void average(double rate) { average_actor_.move_toward(trained_.actor(), rate); }

  const nn::Mlp& actor() const { return trained_.actor(); }
  // Acts outside training: it lacks the jitter of the latest updates.
  const nn::Mlp& average_actor() const { return average_actor_; }

  void serialize(const Archive& archive);

 private:
  void explore(Random& random, std::span<float> output) const;

  const Space* space_;
  int level_;
  Exploration exploration_;
  ActorCritic trained_;
  nn::Mlp average_actor_;
  ActorRunner runner_;
};

}  // namespace hindsight::hac

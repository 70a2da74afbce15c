#pragma once

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include <hindsight/common/support/parallel.h>
#include <hindsight/common/support/random.h>
#include <hindsight/hac/nn/adam.h>
#include <hindsight/hac/nn/mlp.h>

namespace hindsight::hac {

// An actor, its critic and their DDPG update (Lillicrap et al. 2016). An input is a state and a
// goal as the caller encodes them; an action is nn::tanh of the actor's output, in [-1, 1].
class ActorCritic {
 public:
  struct Settings {
    int input_size = 0;
    int action_size = 0;
    int hidden_width = 64;
    int hidden_depth = 3;
    int batch_size = 128;
    int shards = 2;  // pieces of the batch that threads may take; the bits depend on this alone
    float actor_rate = 1e-3f;
    float critic_rate = 1e-3f;
    float lowest_value = -10;  // targets are clipped to these two
    float highest_value = 0;
    bool bounded_q = true;  // a sigmoid holds Q in [lowest_value, 0]; else Q is linear
    // With a bounded Q, train the sigmoid as a chance, and have the actor raise its logit. Errors
    // then count in proportion, so a far goal's values are as sharp as a near one's.
    bool cross_entropy = false;
    float tau = 1;             // the rate of the target networks; at 1 there are none
    float action_penalty = 0;  // times the mean square of the actor's outputs before tanh
    float huber_limit = std::numeric_limits<float>::infinity();  // larger errors pull no harder
    float optimism = 1;               // the weight of an error where the target is above Q
    bool twin_critic = false;         // targets as in TD3 (Fujimoto et al. 2018)
    std::vector<float> action_scale;  // of the critic's input for each action; empty for 1
  };

  // Transitions, one a column.
  struct Batch {
    nn::Floats inputs;       // (input_size, batch_size)
    nn::Floats actions;      // (action_size, batch_size)
    nn::Floats rewards;      // (batch_size)
    nn::Floats discounts;    // (batch_size)
    nn::Floats next_inputs;  // (input_size, batch_size)
    nn::Floats next_noise;   // (action_size, batch_size), on the next action; with a twin only
    nn::Floats examples;     // (batch_size): 1 where the actor should follow the action, else 0
    float cloning = 0;       // the weight of that against Q; at 1 the critic has no part

    // Of zeros, with no room for `next_noise`.
    static Batch of(std::size_t size, int input_size, int action_size);

    std::span<float> column(nn::Floats& field, std::size_t index) const {
      const std::size_t rows = field.size() / rewards.size();
      return std::span(field).subspan(index * rows, rows);
    }
  };

  // Each loss is taken before its network's step. A NaN in the batch or the networks shows here.
  struct Statistics {
    float critic_loss = 0;  // the mean squared error
    float actor_loss = 0;   // the mean of -Q, plus the penalty
    float min_q = 0;        // over the batch's own actions
    float max_q = 0;
  };

  ActorCritic(const Settings& settings, Random& random);

  const Settings& settings() const { return settings_; }
  const nn::Mlp& actor() const { return actor_.network; }
  const nn::Mlp& critic() const { return critic_.network; }
  const nn::Adam& actor_adam() const { return actor_.adam; }
  const nn::Adam& critic_adam() const { return critic_.adam; }

  // For the caller to fill before each update.
  Batch& batch() { return batch_; }

  // One step of the critic, then one of the actor. Allocates nothing. Without the actor's step,
  // the target networks stay as well, and actor_loss is 0.
  Statistics update(Workers& workers, bool with_actor = true);

  // Q for any number of samples.
  void value(std::span<const float> inputs, std::span<const float> actions, std::span<float> out);

  // Everything that later updates depend on, but the batch.
  void serialize(const Archive& archive);

 private:
  struct Trained {
    Trained(nn::Mlp initial, float rate, const Settings& settings);
    const nn::Mlp& lagging() const { return target ? *target : network; }
    void serialize(const Archive& archive);

    nn::Mlp network;
    std::optional<nn::Mlp> target;
    nn::Adam adam;
  };

  // The samples [first, first + size) of the batch, and the memory to work on them.
  struct alignas(nn::kCacheLine) Shard {
    Shard(int first_sample, int samples, const nn::Mlp& actor, const nn::Mlp& critic);
    std::span<const float> of(const nn::Floats& field, int rows) const;

    int first;
    int size;
    nn::Workspace actor_space;
    nn::Workspace critic_space;
    nn::Floats actions, critic_inputs, q, q_slope, targets, q_gradient, action_gradient;
    Statistics statistics;  // its share of the losses
  };

  std::span<const float> act(const nn::Mlp& actor, std::span<const float> inputs,
                             Shard& shard) const;
  void evaluate(const nn::Mlp& critic, std::span<const float> inputs,
                std::span<const float> actions, Shard& shard) const;
  void critic_gradient(Shard& shard, std::span<float> gradient) const;
  void twin_gradient(Shard& shard, std::span<float> gradient) const;
  Statistics error_gradient(const nn::Mlp& critic, Shard& shard, std::span<float> gradient) const;
  void actor_gradient(Shard& shard, std::span<float> gradient) const;

  Settings settings_;
  Trained actor_;
  Trained critic_;
  std::optional<Trained> twin_;
  Batch batch_;
  std::vector<Shard> shards_;
};

}  // namespace hindsight::hac

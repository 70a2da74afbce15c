#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <hindsight/common/support/parallel.h>
#include <hindsight/hac/nn/floats.h>
#include <hindsight/hac/nn/mlp.h>

namespace hindsight::nn {

// Adam (Kingma and Ba 2015, algorithm 1) for one network. It holds a gradient for each shard of
// the batch and adds them in order, so a step does not depend on which thread wrote which.
class Adam {
 public:
  static constexpr double kBeta1 = 0.9;
  static constexpr double kBeta2 = 0.999;
  static constexpr double kEpsilon = 1e-8;

  Adam(const Mlp& network, float rate, int shards = 1);

  // To be overwritten before each step, by Mlp::backward.
  std::span<float> gradient(int shard = 0) { return {&gradients_[shard * stride_], mean_.size()}; }

  // In the same pass, a `target` network moves by the share `tau` toward the new parameters.
  // Workers share the pass, with the same result.
  void step(Mlp& network, Mlp* target = nullptr, float tau = 1, Workers* workers = nullptr);

  // The sum of the shards, as the last step took it.
  std::vector<float> last_gradient() const;

  void serialize(const Archive& archive);

 private:
  float rate_;
  int shards_;
  std::size_t stride_;
  Floats gradients_;
  Floats mean_;
  Floats variance_;
  // Running products, since pow() may round differently between standard libraries.
  double beta1_power_ = 1;
  double beta2_power_ = 1;
};

}  // namespace hindsight::nn

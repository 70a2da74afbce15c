#include <algorithm>
#include <cmath>

#include <hindsight/common/support/archive.h>
#include <hindsight/hac/nn/adam.h>
#include <hindsight/hac/nn/denormals.h>
#include <hindsight/hac/nn/kernels.h>

namespace hindsight::nn {
namespace {

// Shards that are written by different threads share no cache line.
std::size_t whole_lines(std::size_t floats) {
  constexpr std::size_t kLine = kCacheLine / sizeof(float);
  return (floats + kLine - 1) / kLine * kLine;
}

}  // namespace

Adam::Adam(const Mlp& network, float rate, int shards)
    : rate_(rate),
      shards_(shards),
      stride_(whole_lines(network.parameters().size())),
      gradients_(shards * stride_),
      mean_(network.parameters().size()),
      variance_(network.parameters().size()) {}

void Adam::step(Mlp& network, Mlp* target, float tau, Workers* workers) {
  beta1_power_ *= kBeta1;
  beta2_power_ *= kBeta2;
  const double correction = std::sqrt(1 - beta2_power_);
  const std::size_t count = mean_.size();
  const int pieces = workers != nullptr ? std::min(workers->threads(), shards_) : 1;
  // Pieces are whole cache lines, so the same elements fall in the kernel's scalar tail.
  const std::size_t piece_size = whole_lines(count / pieces + 1);
  const auto step_piece = [&](int piece) {
    const std::size_t first = piece * piece_size;
    if (first >= count) return;
    const FlushDenormals flush;
    kernels().adam({.parameters = &network.parameters_[first],
                    .mean = &mean_[first],
                    .variance = &variance_[first],
                    .gradients = &gradients_[first],
                    .shards = shards_,
                    .shard_stride = static_cast<std::ptrdiff_t>(stride_),
                    .count = static_cast<std::ptrdiff_t>(std::min(piece_size, count - first)),
                    .mean_rate = static_cast<float>(1 - kBeta1),
                    .variance_rate = static_cast<float>(1 - kBeta2),
                    .rate = static_cast<float>(rate_ * correction / (1 - beta1_power_)),
                    .epsilon = static_cast<float>(kEpsilon * correction),
                    .target = target != nullptr ? &target->parameters_[first] : nullptr,
                    .tau = tau});
  };
  if (pieces > 1) {
    workers->for_each(pieces, step_piece);
  } else {
    step_piece(0);
  }
  network.refresh_last_weights();
  if (target != nullptr) target->refresh_last_weights();
}

std::vector<float> Adam::last_gradient() const {
  std::vector<float> sum(mean_.size());
  for (int shard = 0; shard < shards_; ++shard) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += gradients_[shard * stride_ + i];
  }
  return sum;
}

void Adam::serialize(const Archive& archive) {
  archive.array("mean", std::span(mean_));
  archive.array("variance", std::span(variance_));
  archive.value("beta1_power", beta1_power_);
  archive.value("beta2_power", beta2_power_);
}

}  // namespace hindsight::nn

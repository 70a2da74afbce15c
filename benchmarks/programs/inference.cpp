// Our side of the study `inference`, on Google Benchmark.

#include <span>
#include <vector>

#include <benchmark/benchmark.h>

#include <hindsight/hac/nn/activations.h>
#include <hindsight/hac/nn/mlp.h>

namespace hindsight {
namespace {

constexpr int kInputs = 6;
constexpr int kActions = 2;

// The kernels branch on the data, so the inputs must not repeat soon.
constexpr std::size_t kSamples = 1 << 14;

void actions(benchmark::State& state) {
  const auto batch = static_cast<int>(state.range(0));
  Random random(1);
  const nn::Mlp actor({kInputs, 64, 64, 64, kActions}, random);
  nn::Workspace workspace(actor, batch);
  std::vector<float> inputs(kSamples * kInputs);
  for (float& input : inputs) input = static_cast<float>(random.uniform(-1, 1));
  std::vector<float> result(batch * kActions);

  std::size_t first = 0;
  for ([[maybe_unused]] auto iteration : state) {
    if (first + batch > kSamples) first = 0;
    nn::tanh(actor.forward(std::span(inputs).subspan(first * kInputs, batch * kInputs), workspace),
             result);
    benchmark::DoNotOptimize(result.data());
    first += batch;
  }
}

BENCHMARK(actions)->Arg(1)->Arg(16)->Arg(128)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace hindsight

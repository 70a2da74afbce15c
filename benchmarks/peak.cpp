// The FMA peak of one core, by which other benchmarks scale their times.

#include <string_view>

#include <fmt/core.h>

#include <hindsight/hac/nn/kernels.h>

#include "support/fma_peak.h"

int main(int argc, char** argv) {
  const double peak = hindsight::bench::fma_peak_gflops();
  const char* kernels = hindsight::nn::kernels().name;
  if (argc > 1 && std::string_view(argv[1]) == "--json") {
    fmt::print("{{\"gflops\": {:.1f}, \"kernels\": \"{}\"}}\n", peak, kernels);
  } else {
    fmt::print("{:.1f} GFLOP/s ({})\n", peak, kernels);
  }
}

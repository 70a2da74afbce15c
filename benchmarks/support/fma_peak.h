#pragma once

namespace hindsight::bench {

// The float32 GFLOP/s of this core on nothing but multiply-adds: AVX2 FMAs where it has them
// (never AVX-512), else 128-bit vectors. The best of many short runs; takes about 0.2 s.
double fma_peak_gflops();

}  // namespace hindsight::bench

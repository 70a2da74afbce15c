#pragma once

namespace hindsight::bench {

// The float32 GFLOP/s of this core on nothing but multiply-adds, in the instruction set of the
// kernels that run (nn::kernels()). The best of many short runs; takes about 0.2 s.
double fma_peak_gflops();

}  // namespace hindsight::bench

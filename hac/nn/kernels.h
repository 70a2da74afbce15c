#pragma once

#include <cstddef>

namespace hindsight::nn {

// The arithmetic of one layer on a batch. Every matrix is row-major and densely packed, so a row
// here is a sample.
struct LayerShape {
  int batch;
  int inputs;
  int outputs;
};

struct AdamStep {
  float* parameters;
  float* mean;
  float* variance;
  const float* gradients;  // `shards` gradients, `shard_stride` floats apart, summed in order
  int shards;
  std::ptrdiff_t shard_stride;
  std::ptrdiff_t count;
  float mean_rate, variance_rate;
  float rate, epsilon;  // with the bias corrections folded in
  float* target;        // null, or moved by `tau` toward the new parameters
  float tau;
};

// One build of kernels.cpp. In all of them a sample's result depends on that sample alone.
struct Kernels {
  const char* name;

  // y = max(x w + bias, 0), for w (inputs, outputs). NaN passes through.
  void (*relu_layer)(LayerShape, const float* x, const float* w, const float* bias, float* y);

  // y = x w' + bias, for w (outputs, inputs) with few outputs. The bias may be null.
  void (*narrow_layer)(LayerShape, const float* x, const float* w, const float* bias, float* y);

  // y = x w where gate > 0, else 0, for w (inputs, outputs) and a gate shaped like y.
  void (*gated_layer)(LayerShape, const float* x, const float* w, const float* gate, float* y);

  // w = x' y, for w (inputs, outputs).
  void (*outer_sum)(LayerShape, const float* x, const float* y, float* w);

  void (*sum_rows)(int rows, int columns, const float* matrix, float* sums);
  void (*transpose)(int rows, int columns, const float* matrix, float* transposed);
  void (*tanh)(std::ptrdiff_t count, const float* x, float* y);
  void (*sigmoid)(std::ptrdiff_t count, const float* x, float* y);
  void (*adam)(const AdamStep&);
};

// The build for any processor of this architecture.
const Kernels& baseline_kernels();

// The build for AVX2 with FMA, or null where the processor has none.
const Kernels* avx2_kernels();

// The build for AVX-512, or null. It gives the same bits as that for AVX2.
const Kernels* avx512_kernels();

// The fastest of them, unless HINDSIGHT_KERNELS in the environment names a lesser one. The baseline
// rounds differently from the other two.
const Kernels& kernels();

}  // namespace hindsight::nn

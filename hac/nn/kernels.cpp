// Built once for each instruction set. The linker keeps any one copy of an inline function, so
// nothing here may be shared between the builds: each has its own namespace for our code and for
// Eigen's, and calls no inline function of the standard library.

#include <hindsight/hac/nn/dense_product.h>
#include <hindsight/hac/nn/kernels.h>

#ifdef __AVX2__
#include <hindsight/hac/nn/sparse_product.h>
#endif

namespace hindsight::nn::HINDSIGHT_BUILD {
namespace {

template <Fuse kFuse, bool kTransposed = false>
void multiply([[maybe_unused]] LayerShape s, const Product& p) {
#ifdef __AVX2__
  const bool fits = s.inputs >= kBlock && s.outputs % kBlock == 0;
  // Wide layers are packed first, which a few samples do not repay.
  const int fewest = s.outputs == kBlock ? 1 : 16;
  if (fits && s.batch >= fewest && has_enough_zeros(p.a, s.batch, s.inputs)) {
    return sparse_product<kFuse, kTransposed>(p);
  }
#endif
  dense_product<kFuse>(p);
}

void relu_layer(LayerShape s, const float* x, const float* w, const float* bias, float* y) {
  multiply<Fuse::kBiasRelu>(s, {x, s.inputs, 1, w, y, s.batch, s.inputs, s.outputs, bias});
}

void gated_layer(LayerShape s, const float* x, const float* w, const float* gate, float* y) {
  multiply<Fuse::kGate>(s, {x, s.inputs, 1, w, y, s.batch, s.inputs, s.outputs, nullptr, gate});
}

void outer_sum(LayerShape s, const float* x, const float* y, float* w) {
  multiply<Fuse::kNothing, true>(s, {x, 1, s.inputs, y, w, s.inputs, s.batch, s.outputs});
}

void sum_rows(int rows, int columns, const float* matrix, float* sums) {
  static constexpr float kOne = 1;
  band<Fuse::kNothing, 1, kRowPackets>({&kOne, 0, 0, matrix, sums, 1, rows, columns}, 0);
}

template <int kRows>
EIGEN_ALWAYS_INLINE void dots(LayerShape s, const float* x, const float* w, float bias, float* y) {
  Packet sums[kRows];
  UNROLLED for (Packet& sum : sums) sum = pset1<Packet>(0.0f);
  Index k = 0;
  for (; k + kLanes<Packet> <= s.inputs; k += kLanes<Packet>) {
    const Packet weights = ploadu<Packet>(w + k);
    UNROLLED for (Index i = 0; i < kRows; ++i) {
      sums[i] = pmadd(weights, ploadu<Packet>(x + i * s.inputs + k), sums[i]);
    }
  }
  UNROLLED for (Index i = 0; i < kRows; ++i) {
    float sum = predux(sums[i]) + bias;
    for (Index rest = k; rest < s.inputs; ++rest) sum += w[rest] * x[i * s.inputs + rest];
    y[i * s.outputs] = sum;
  }
}

void narrow_layer(LayerShape s, const float* x, const float* w, const float* bias, float* y) {
  for (Index row = 0; row < s.batch;) {
    const bool whole = row + 8 <= s.batch;
    for (Index j = 0; j < s.outputs; ++j) {
      (whole ? dots<8> : dots<1>)(s, x + row * s.inputs, w + j * s.inputs, bias ? bias[j] : 0.0f,
                                  y + row * s.outputs + j);
    }
    row += whole ? 8 : 1;
  }
}

void transpose(int rows, int columns, const float* matrix, float* transposed) {
  constexpr int kStep = kLanes<Packet>;
  const Index whole_rows = rows / kStep * kStep;
  const Index whole_columns = columns / kStep * kStep;
  for (Index j = 0; j < whole_columns; j += kStep) {
    for (Index i = 0; i < whole_rows; i += kStep) {
      PacketBlock<Packet, kStep> block;
      UNROLLED for (int k = 0; k < kStep; ++k) {
        block.packet[k] = ploadu<Packet>(matrix + (i + k) * columns + j);
      }
      ptranspose(block);
      UNROLLED for (int k = 0; k < kStep; ++k) {
        pstoreu(transposed + (j + k) * rows + i, block.packet[k]);
      }
    }
  }
  for (Index j = 0; j < columns; ++j) {
    for (Index i = j < whole_columns ? whole_rows : 0; i < rows; ++i) {
      transposed[j * rows + i] = matrix[i * columns + j];
    }
  }
}

// The last few elements go through a whole packet too, so that they round like the others.
template <class Function>
void map(Index count, const float* x, float* y, Function function) {
  Index i = 0;
  for (; i + kLanes<Packet> <= count; i += kLanes<Packet>) {
    pstoreu(y + i, function(ploadu<Packet>(x + i)));
  }
  if (i == count) return;
  float rest[kLanes<Packet>] = {};
  for (Index k = i; k < count; ++k) rest[k - i] = x[k];
  pstoreu(rest, function(ploadu<Packet>(rest)));
  for (Index k = i; k < count; ++k) y[k] = rest[k - i];
}

void tanh(Index count, const float* x, float* y) {
  map(count, x, y, [](Packet z) { return ptanh(z); });
}

void sigmoid(Index count, const float* x, float* y) {
  const Packet one = pset1<Packet>(1.0f);
  map(count, x, y, [&](Packet z) { return pdiv(one, padd(one, pexp(pnegate(z)))); });
}

template <class P>
EIGEN_ALWAYS_INLINE void adam_at(const AdamStep& s, Index i) {
  const auto toward = [](P from, P to, float share) {
    return pmadd(pset1<P>(share), psub(to, from), from);
  };
  P gradient = ploadu<P>(s.gradients + i);
  for (int shard = 1; shard < s.shards; ++shard) {
    gradient = padd(gradient, ploadu<P>(s.gradients + shard * s.shard_stride + i));
  }
  const P mean = toward(ploadu<P>(s.mean + i), gradient, s.mean_rate);
  const P variance = toward(ploadu<P>(s.variance + i), pmul(gradient, gradient), s.variance_rate);
  const P direction = pdiv(mean, padd(psqrt(variance), pset1<P>(s.epsilon)));
  const P parameter = pmadd(pset1<P>(-s.rate), direction, ploadu<P>(s.parameters + i));
  pstoreu(s.mean + i, mean);
  pstoreu(s.variance + i, variance);
  pstoreu(s.parameters + i, parameter);
  if (s.target) pstoreu(s.target + i, toward(ploadu<P>(s.target + i), parameter, s.tau));
}

void adam(const AdamStep& step) {
  const AdamStep s = step;
  Index i = 0;
  for (; i + kLanes<WidePacket> <= s.count; i += kLanes<WidePacket>) adam_at<WidePacket>(s, i);
  for (; i + kLanes<Packet> <= s.count; i += kLanes<Packet>) adam_at<Packet>(s, i);
  for (; i < s.count; ++i) adam_at<float>(s, i);
}

}  // namespace

extern const Kernels kKernels;
constinit const Kernels kKernels = {HINDSIGHT_BUILD_NAME,
                                    relu_layer,
                                    narrow_layer,
                                    gated_layer,
                                    outer_sum,
                                    sum_rows,
                                    transpose,
                                    tanh,
                                    sigmoid,
                                    adam};

}  // namespace hindsight::nn::HINDSIGHT_BUILD

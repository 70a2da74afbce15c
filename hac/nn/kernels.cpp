// Built once for each instruction set. The linker keeps any one copy of an inline function, so
// nothing here may be shared between the builds: our code has internal linkage, each build renames
// Eigen's namespace, and no function of the standard library is called.

#include <Eigen/Core>

#include <hindsight/hac/nn/kernels.h>

#define UNROLLED _Pragma("GCC unroll 16")

namespace hindsight::nn {
namespace {

using namespace Eigen::internal;
using Index = std::ptrdiff_t;
using Packet = packet_traits<float>::type;

template <class P>
constexpr int kLanes = sizeof(P) / sizeof(float);

// c = a b, where b (depth, width) and c (rows, width) are packed and `a` has any strides.
struct Product {
  const float* a;
  Index a_row, a_step;
  const float* b;
  float* c;
  Index rows, depth, width;
  const float* extra;
};

enum class Finish { kPlain, kBiasRelu, kGate };

template <Finish kFinish, int kRows, int kPackets, class P>
EIGEN_ALWAYS_INLINE void tile(const Product& p, Index row, Index column) {
  const P zero = pset1<P>(0.0f);
  P sums[kRows][kPackets];
  UNROLLED for (int j = 0; j < kPackets; ++j) {
    P start = zero;
    if constexpr (kFinish == Finish::kBiasRelu) start = ploadu<P>(p.extra + column + j * kLanes<P>);
    UNROLLED for (int i = 0; i < kRows; ++i) sums[i][j] = start;
  }
  const float* a = p.a + row * p.a_row;
  const float* b = p.b + column;
  for (Index k = p.depth; k > 0; --k, a += p.a_step, b += p.width) {
    UNROLLED for (int i = 0; i < kRows; ++i) {
      const P factor = pset1<P>(a[i * p.a_row]);
      UNROLLED for (int j = 0; j < kPackets; ++j) {
        sums[i][j] = pmadd(factor, ploadu<P>(b + j * kLanes<P>), sums[i][j]);
      }
    }
  }
  UNROLLED for (int i = 0; i < kRows; ++i) {
    UNROLLED for (int j = 0; j < kPackets; ++j) {
      const Index at = (row + i) * p.width + column + j * kLanes<P>;
      P value = sums[i][j];
      if constexpr (kFinish == Finish::kBiasRelu) value = pmax(value, zero);
      if constexpr (kFinish == Finish::kGate) {
        value = pselect(pcmp_lt(zero, ploadu<P>(p.extra + at)), value, zero);
      }
      pstoreu(p.c + at, value);
    }
  }
}

template <Finish kFinish, int kRows, int kPackets>
EIGEN_ALWAYS_INLINE void band(const Product& p, Index row) {
  constexpr int kStep = kLanes<Packet>;
  Index column = 0;
  for (; column + kPackets * kStep <= p.width; column += kPackets * kStep) {
    tile<kFinish, kRows, kPackets, Packet>(p, row, column);
  }
  for (; column + kStep <= p.width; column += kStep)
    tile<kFinish, kRows, 1, Packet>(p, row, column);
  for (; column < p.width; ++column) tile<kFinish, kRows, 1, float>(p, row, column);
}

template <Finish kFinish>
void multiply(const Product p) {
  Index row = 0;
  for (; row + 6 <= p.rows; row += 6) band<kFinish, 6, 2>(p, row);
  for (; row + 2 <= p.rows; row += 2) band<kFinish, 2, 4>(p, row);
  if (row < p.rows) band<kFinish, 1, 8>(p, row);
}

void relu_layer(LayerShape s, const float* x, const float* w, const float* bias, float* y) {
  multiply<Finish::kBiasRelu>({x, s.inputs, 1, w, y, s.batch, s.inputs, s.outputs, bias});
}

void gated_layer(LayerShape s, const float* x, const float* w, const float* gate, float* y) {
  multiply<Finish::kGate>({x, s.inputs, 1, w, y, s.batch, s.inputs, s.outputs, gate});
}

void outer_sum(LayerShape s, const float* x, const float* y, float* w) {
  multiply<Finish::kPlain>({x, 1, s.inputs, y, w, s.inputs, s.batch, s.outputs, nullptr});
}

void sum_rows(int rows, int columns, const float* matrix, float* sums) {
  static constexpr float kOne = 1;
  band<Finish::kPlain, 1, 8>({&kOne, 0, 0, matrix, sums, 1, rows, columns, nullptr}, 0);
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
  const P mean = toward(ploadu<P>(s.mean + i), gradient, 1 - s.beta1);
  const P variance = toward(ploadu<P>(s.variance + i), pmul(gradient, gradient), 1 - s.beta2);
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
  for (; i + kLanes<Packet> <= s.count; i += kLanes<Packet>) adam_at<Packet>(s, i);
  for (; i < s.count; ++i) adam_at<float>(s, i);
}

}  // namespace

extern const Kernels HINDSIGHT_KERNELS_TABLE;
constinit const Kernels HINDSIGHT_KERNELS_TABLE = {HINDSIGHT_KERNELS_NAME,
                                                   relu_layer,
                                                   narrow_layer,
                                                   gated_layer,
                                                   outer_sum,
                                                   sum_rows,
                                                   transpose,
                                                   tanh,
                                                   sigmoid,
                                                   adam};

}  // namespace hindsight::nn

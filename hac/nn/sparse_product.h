#pragma once

// Part of kernels.cpp, whose rules hold here. For AVX2 and AVX-512.
//
// Behind a ReLU, half or more of the activations and of their gradients are zero, as are
// nearly all place cells. A product that
// skips them adds the same terms in the same order as dense_product(), so it gives the same bits.
// But it needs a load for every FMA, so it pays only where there are enough zeros.

#include <cstdint>

#include <immintrin.h>

#include <hindsight/hac/nn/dense_product.h>

namespace hindsight::nn::HINDSIGHT_BUILD {

// A block of b is 64 by 64, which fits the first-level cache; a row of c fits the registers.
constexpr Index kBlock = 64;
constexpr int kBlockPackets = kBlock / kLanes<WidePacket>;

// Each instruction set gives:
// - kMostNonzero, how many of 64 factors may be nonzero for skipping to pay;
// - nonzero_bits(x), with bit k set where x[k] is not zero, or is NaN;
// - broadcast(x), a packet of *x.
#ifdef __AVX512F__

constexpr int kMostNonzero = 35;

EIGEN_ALWAYS_INLINE std::uint64_t nonzero_bits(const float* x) {
  std::uint64_t bits = 0;
  UNROLLED for (int k = 0; k < kBlock; k += 16) {
    bits |= std::uint64_t{_mm512_cmpneq_ps_mask(_mm512_loadu_ps(x + k), _mm512_setzero_ps())} << k;
  }
  return bits;
}

EIGEN_ALWAYS_INLINE WidePacket broadcast(const float* x) { return pset1<WidePacket>(*x); }

#else

constexpr int kMostNonzero = 52;

EIGEN_ALWAYS_INLINE std::uint64_t nonzero_bits(const float* x) {
  const auto test = [x](Index k) {
    return _mm256_castps_si256(
        _mm256_cmp_ps(_mm256_loadu_ps(x + k), _mm256_setzero_ps(), _CMP_NEQ_UQ));
  };
  const auto half = [&](Index k) -> std::uint64_t {
    const __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(test(k), test(k + 8)),
                                             _mm256_packs_epi32(test(k + 16), test(k + 24)));
    // Packing works within 128-bit lanes, and leaves groups of four out of order.
    const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    return static_cast<std::uint32_t>(
        _mm256_movemask_epi8(_mm256_permutevar8x32_epi32(bytes, order)));
  };
  return half(0) | half(32) << 32;
}

// By way of an integer register, which leaves the two vector loads of a cycle to b. The empty
// statement stops the compiler from folding this back into one.
EIGEN_ALWAYS_INLINE WidePacket broadcast(const float* x) {
  int word = 0;
  __builtin_memcpy(&word, x, sizeof(word));
  asm("" : "+r"(word));
  return _mm256_castsi256_ps(_mm256_set1_epi32(word));
}

#endif

// The same for the last `count` numbers of a row that has at least kBlock.
EIGEN_ALWAYS_INLINE std::uint64_t nonzero_bits(const float* x, Index count) {
  return nonzero_bits(x + count - kBlock) >> (kBlock - count);
}

// Judged from a few rows of x (rows, columns). A wrong guess costs only time.
inline bool has_enough_zeros(const float* x, Index rows, Index columns) {
  constexpr int kLooks = 4;
  int nonzero = 0;
  for (Index look = 0; look < kLooks; ++look) {
    nonzero += __builtin_popcountll(nonzero_bits(x + rows * look / kLooks * columns));
  }
  return nonzero <= kLooks * kMostNonzero;
}

// Swaps the off-diagonal quarters of ever smaller squares.
inline void transpose_bits(std::uint64_t (&rows)[kBlock]) {
  std::uint64_t low = 0xffffffff;
  UNROLLED for (int side = kBlock / 2; side > 0; side /= 2, low ^= low << side) {
    for (int first = 0; first < kBlock; first += 2 * side) {
      for (int i = first; i < first + side; ++i) {
        const std::uint64_t differ = ((rows[i] >> side) ^ rows[i + side]) & low;
        rows[i] ^= differ << side;
        rows[i + side] ^= differ;
      }
    }
  }
}

EIGEN_ALWAYS_INLINE Index block_size(Index left) { return left < kBlock ? left : kBlock; }

// Adds to c the terms from the block of b at (step, column), whose rows are `block`.
template <Fuse kFuse, bool kTransposed>
EIGEN_ALWAYS_INLINE void add_block(const Product& p, Index step, Index column, const float* block) {
  const Index a_step = kTransposed ? p.a_step : 1;
  const Index depth = block_size(p.depth - step);
  const bool last = step + depth == p.depth;
  for (Index first = 0; first < p.rows; first += kBlock) {
    const Index rows = block_size(p.rows - first);
    const float* a = p.a + first * p.a_row + step * a_step;
    std::uint64_t nonzero[kBlock];
    if constexpr (kTransposed) {
      for (Index k = 0; k < kBlock; ++k)
        nonzero[k] = k < depth ? nonzero_bits(a + k * a_step, rows) : 0;
      transpose_bits(nonzero);
    } else {
      for (Index i = 0; i < rows; ++i) nonzero[i] = nonzero_bits(a + i * p.a_row, depth);
    }

    for (Index i = 0; i < rows; ++i, a += p.a_row) {
      const Index at = (first + i) * p.width + column;
      WidePacket sums[kBlockPackets];
      UNROLLED for (int j = 0; j < kBlockPackets; ++j) {
        const Index offset = j * kLanes<WidePacket>;
        sums[j] = step == 0 ? start<kFuse, WidePacket>(p, column + offset)
                            : ploadu<WidePacket>(p.c + at + offset);
      }
      for (std::uint64_t left = nonzero[i]; left != 0; left &= left - 1) {
        const Index k = __builtin_ctzll(left);
        const WidePacket factor = broadcast(a + k * a_step);
        const float* b = block + k * kBlock;
        UNROLLED for (int j = 0; j < kBlockPackets; ++j) {
          sums[j] = pmadd(factor, ploadu<WidePacket>(b + j * kLanes<WidePacket>), sums[j]);
        }
      }
      UNROLLED for (int j = 0; j < kBlockPackets; ++j) {
        const Index to = at + j * kLanes<WidePacket>;
        pstoreu(p.c + to, last ? finish<kFuse>(p, to, sums[j]) : sums[j]);
      }
    }
  }
}

// The width must be a multiple of kBlock, and the side along which `a` is contiguous (its rows if
// kTransposed, else the depth) at least kBlock.
template <Fuse kFuse, bool kTransposed>
void sparse_product(const Product p) {
  alignas(64) float packed[kBlock * kBlock];
  for (Index step = 0; step < p.depth; step += kBlock) {
    for (Index column = 0; column < p.width; column += kBlock) {
      const float* block = p.b + step * p.width + column;
      if (p.width > kBlock) {
        // Rows that lie far apart would crowd into a few sets of the cache.
        for (Index k = 0; k < block_size(p.depth - step); ++k) {
          UNROLLED for (Index j = 0; j < kBlock; j += kLanes<WidePacket>) {
            pstore(packed + k * kBlock + j, ploadu<WidePacket>(block + k * p.width + j));
          }
        }
        block = packed;
      }
      add_block<kFuse, kTransposed>(p, step, column, block);
    }
  }
}

}  // namespace hindsight::nn::HINDSIGHT_BUILD

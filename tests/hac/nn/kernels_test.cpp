#include <algorithm>
#include <cmath>
#include <limits>
#include <ostream>
#include <vector>

#include <Eigen/Core>
#include <gtest/gtest.h>

#include <hindsight/common/support/random.h>
#include <hindsight/hac/nn/kernels.h>

namespace hindsight::nn {
namespace {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

// Between them these take every tile and remainder, and the product that skips zeros with one
// block and with several.
constexpr LayerShape kShapes[] = {{1, 1, 1},     {9, 5, 3},    {13, 7, 91},   {23, 67, 45},
                                  {1, 64, 64},   {70, 64, 64}, {3, 64, 128},  {67, 128, 192},
                                  {70, 106, 64}, {1, 65, 64},  {33, 191, 128}};

Matrix draw_from(Random& random, int rows, int columns, double zero_share = 0) {
  Matrix matrix(rows, columns);
  for (int i = 0; i < rows * columns; ++i) {
    matrix.data()[i] = random.chance(zero_share) ? 0 : static_cast<float>(random.uniform(-1, 1));
  }
  return matrix;
}

struct Build {
  const char* name;
  const Kernels* kernels;

  friend std::ostream& operator<<(std::ostream& out, const Build& build) {
    return out << build.name;
  }
};

class KernelsTest : public testing::TestWithParam<Build> {
 protected:
  void SetUp() override {
    if (GetParam().kernels == nullptr) GTEST_SKIP() << "this processor cannot run the build";
  }

  const Kernels& run() const { return *GetParam().kernels; }

  Matrix draw(int rows, int columns, double zero_share = 0) {
    return draw_from(random_, rows, columns, zero_share);
  }

  // `kernel` writes into NaNs, with a row to spare that it must leave alone.
  template <class Kernel>
  static void expect_result(const Matrix& expected, const Kernel& kernel) {
    Matrix result = Matrix::Constant(expected.rows() + 1, expected.cols(), kNan);
    kernel(result.data());
    for (Eigen::Index i = 0; i < result.size(); ++i) {
      if (i < expected.size()) {
        ASSERT_NEAR(result.data()[i], expected.data()[i], 2e-5) << "at " << i;
      } else {
        ASSERT_TRUE(std::isnan(result.data()[i])) << "wrote past the end";
      }
    }
  }

 private:
  Random random_{1};
};

TEST_P(KernelsTest, LayersMatchEigen) {
  for (const LayerShape s : kShapes) {
    for (const double zero_share : {0.0, 0.7, 1.0}) {
      SCOPED_TRACE(testing::Message() << s.batch << "x" << s.inputs << "x" << s.outputs << ", "
                                      << zero_share << " zeros");
      const Matrix x = draw(s.batch, s.inputs, zero_share);
      const Matrix w = draw(s.inputs, s.outputs);
      const Matrix bias = draw(1, s.outputs);
      const Matrix y = draw(s.batch, s.outputs, 0.3);
      const Matrix transposed = w.transpose();
      const Matrix product = x.lazyProduct(w);
      const Matrix biased = product + bias.replicate(s.batch, 1);

      expect_result(biased.cwiseMax(0.0f),
                    [&](float* out) { run().relu_layer(s, x.data(), w.data(), bias.data(), out); });
      expect_result(biased, [&](float* out) {
        run().narrow_layer(s, x.data(), transposed.data(), bias.data(), out);
      });
      expect_result(product, [&](float* out) {
        run().narrow_layer(s, x.data(), transposed.data(), nullptr, out);
      });
      expect_result((y.array() > 0).select(product, 0),
                    [&](float* out) { run().gated_layer(s, x.data(), w.data(), y.data(), out); });
      expect_result(Matrix(x.transpose()).lazyProduct(y),
                    [&](float* out) { run().outer_sum(s, x.data(), y.data(), out); });
      expect_result(y.colwise().sum(),
                    [&](float* out) { run().sum_rows(s.batch, s.outputs, y.data(), out); });
      expect_result(transposed,
                    [&](float* out) { run().transpose(s.inputs, s.outputs, w.data(), out); });
    }
  }
}

TEST_P(KernelsTest, ReluKeepsNan) {
  for (const LayerShape s : kShapes) {
    Matrix x = draw(s.batch, s.inputs, 0.7);
    x(0, s.inputs - 1) = kNan;
    Matrix y(s.batch, s.outputs);
    run().relu_layer(s, x.data(), draw(s.inputs, s.outputs).data(), draw(1, s.outputs).data(),
                     y.data());
    for (int i = 0; i < y.size(); ++i) ASSERT_EQ(std::isnan(y.data()[i]), i < s.outputs);
  }
}

TEST_P(KernelsTest, SquashingMatchesTheStandardLibraryAndStaysInRange) {
  Matrix x = draw(1, 1003) * 12;
  x(0) = 1e30f;
  x(1) = -1e30f;
  Matrix tanh = x;
  Matrix sigmoid = x;
  run().tanh(x.size(), tanh.data(), tanh.data());
  run().sigmoid(x.size(), sigmoid.data(), sigmoid.data());
  for (int i = 0; i < x.size(); ++i) {
    ASSERT_NEAR(tanh(i), std::tanh(x(i)), 1e-6);
    ASSERT_LE(std::abs(tanh(i)), 1);
    const double expected = 1 / (1 + std::exp(-static_cast<double>(x(i))));
    ASSERT_NEAR(sigmoid(i), expected, 1e-6 * expected + 1e-37);
    ASSERT_TRUE(sigmoid(i) >= 0 && sigmoid(i) <= 1);
  }
}

TEST_P(KernelsTest, SquashingKeepsNanAndIgnoresPosition) {
  for (const auto squash : {run().tanh, run().sigmoid}) {
    const Matrix x = draw(1, 37) * 3;
    Matrix together = x;
    squash(x.size(), x.data(), together.data());
    float alone = 0;
    for (int i = 0; i < x.size(); ++i) {
      squash(1, &x(i), &alone);
      ASSERT_EQ(alone, together(i));
    }
    squash(1, &kNan, &alone);
    EXPECT_TRUE(std::isnan(alone));
  }
}

// An estimated root would make the bits depend on the make of the processor.
TEST_P(KernelsTest, AdamTakesExactRoots) {
  const Matrix gradient = draw(1, 203);
  Matrix parameters = Matrix::Zero(1, gradient.size());
  Matrix mean = parameters;
  Matrix variance = parameters;
  run().adam({.parameters = parameters.data(),
              .mean = mean.data(),
              .variance = variance.data(),
              .gradients = gradient.data(),
              .shards = 1,
              .count = gradient.size(),
              .mean_rate = 1,
              .variance_rate = 0.5f,
              .rate = 1});
  for (int i = 0; i < gradient.size(); ++i) {
    ASSERT_EQ(parameters(i), -gradient(i) / std::sqrt(gradient(i) * gradient(i) / 2));
  }
}

TEST(Kernels, Avx512GivesTheBitsOfAvx2) {
  if (avx512_kernels() == nullptr) GTEST_SKIP() << "this processor has no AVX-512";
  Random random(2);
  for (const LayerShape s : kShapes) {
    // At 0.3, one build skips zeros and the other does not.
    for (const double zero_share : {0.0, 0.3, 0.7}) {
      const Matrix x = draw_from(random, s.batch, s.inputs, zero_share);
      const Matrix w = draw_from(random, s.inputs, s.outputs);
      const Matrix y = draw_from(random, s.batch, s.outputs) * 5;
      const auto results = [&](const Kernels& run) {
        Matrix out = Matrix::Zero(10, std::max(w.size(), y.size()));
        run.relu_layer(s, x.data(), w.data(), y.data(), &out(0, 0));
        run.narrow_layer(s, x.data(), w.data(), y.data(), &out(1, 0));
        run.gated_layer(s, x.data(), w.data(), y.data(), &out(2, 0));
        run.outer_sum(s, x.data(), y.data(), &out(3, 0));
        run.sum_rows(s.batch, s.outputs, y.data(), &out(4, 0));
        run.tanh(y.size(), y.data(), &out(5, 0));
        run.sigmoid(y.size(), y.data(), &out(6, 0));
        // Parameters, mean and variance start from copies of rows that are not zero.
        out.middleRows(7, 3) = out.row(6).replicate(3, 1);
        run.adam({&out(7, 0), &out(8, 0), &out(9, 0), y.data(), 1, 0, y.size(), 0.1f, 0.001f, 0.3f,
                  1e-8f});
        return std::vector(out.data(), out.data() + out.size());
      };
      ASSERT_TRUE(results(*avx512_kernels()) == results(*avx2_kernels()));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, KernelsTest,
                         testing::Values(Build{"baseline", &baseline_kernels()},
                                         Build{"avx2", avx2_kernels()},
                                         Build{"avx512", avx512_kernels()}));

}  // namespace
}  // namespace hindsight::nn

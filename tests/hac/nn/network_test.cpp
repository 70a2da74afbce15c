#include <cmath>
#include <filesystem>
#include <stdexcept>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <hindsight/common/support/archive.h>
#include <hindsight/common/support/error.h>
#include <hindsight/hac/nn/adam.h>
#include <hindsight/hac/nn/mlp.h>

#include "hac/nn/reference_network.h"

namespace hindsight::nn {
namespace {

using test::Doubles;
using test::draw;
using test::widen;

constexpr double kTolerance = 1e-5;

// With a last layer as large as the others.
Mlp random_network(const std::vector<int>& sizes, Random& random) {
  Mlp network(sizes, random);
  network.set_parameters(draw(network.parameters().size(), random));
  return network;
}

// The loss is a fixed random weighting of a batch's outputs.
struct Backpropagation {
  static constexpr int kBatch = 5;

  explicit Backpropagation(const std::vector<int>& sizes)
      : network(random_network(sizes, random)),
        workspace(network, kBatch + 2),
        inputs(draw(kBatch * network.inputs(), random)),
        weighting(draw(kBatch * network.outputs(), random)),
        gradient(network.parameters().size(), NAN) {
    network.forward(inputs, workspace);
    network.backward(weighting, workspace, gradient);
  }

  double loss(const Doubles& parameters, const Doubles& x) const {
    double sum = 0;
    auto weight = weighting.begin();
    for (auto sample = x.begin(); sample != x.end(); sample += network.inputs()) {
      const Doubles y =
          test::forward(network.sizes(), parameters, {sample, sample + network.inputs()});
      for (const double output : y) sum += output * *weight++;
    }
    return sum;
  }

  double error(std::size_t stride = 1) const {
    return test::gradient_error([&](const Doubles& p) { return loss(p, widen(inputs)); },
                                widen(network.parameters()), gradient, stride);
  }

  Random random{1};
  Mlp network;
  Workspace workspace;
  std::vector<float> inputs, weighting, gradient;
};

TEST(Mlp, ParameterGradientsMatchCentralDifferences) {
  EXPECT_LT(Backpropagation({1, 3, 1}).error(), kTolerance);
  EXPECT_LT(Backpropagation({3, 9, 17, 5, 20}).error(), kTolerance);
  EXPECT_LT(Backpropagation({6, 64, 64, 64, 2}).error(/*stride=*/37), kTolerance);
}

TEST(Mlp, InputGradientsMatchCentralDifferences) {
  Backpropagation pass({4, 19, 11, 3});
  std::vector<float> gradient(pass.inputs.size());
  pass.network.backward_to_inputs(pass.weighting, pass.workspace, 0, 4, gradient);
  const auto loss = [&](const Doubles& x) {
    return pass.loss(widen(pass.network.parameters()), x);
  };
  EXPECT_LT(test::gradient_error(loss, widen(pass.inputs), gradient), kTolerance);
}

TEST(GradientChecker, CatchesAPlantedError) {
  Backpropagation pass({3, 9, 2});
  ASSERT_LT(pass.error(), kTolerance);
  pass.gradient[7] += 0.001f;
  EXPECT_GT(pass.error(), kTolerance);
  pass.gradient[7] = NAN;
  EXPECT_GT(pass.error(), kTolerance);
}

TEST(Mlp, SampleHasTheSameBitsInAnyBatch) {
  constexpr int kSamples = 71;
  for (const std::vector<int>& sizes :
       {std::vector{6, 64, 64, 64, 2}, {5, 128, 128, 8}, {3, 45, 91, 3}}) {
    Random random(2);
    const Mlp network = random_network(sizes, random);
    Workspace workspace(network, kSamples);
    const std::vector<float> inputs = draw(kSamples * network.inputs(), random);
    const Doubles together = widen(network.forward(inputs, workspace));
    for (const int batch : {1, 2, 7, 17}) {
      for (int first = 0; first + batch <= kSamples; first += batch) {
        const auto x = std::span(inputs).subspan(first * sizes.front(), batch * sizes.front());
        const auto expected = together.begin() + first * sizes.back();
        ASSERT_EQ(widen(network.forward(x, workspace)),
                  Doubles(expected, expected + batch * sizes.back()));
      }
    }
  }
}

TEST(Mlp, RefusesWhatDoesNotFitTheWorkspace) {
  Random random(3);
  const Mlp network({2, 8, 1}, random);
  Workspace workspace(network, 2);
  EXPECT_THROW(network.forward(draw(3, random), workspace), std::invalid_argument);
  EXPECT_THROW(network.forward(draw(6, random), workspace), std::invalid_argument);
  EXPECT_THROW(Mlp({2, 9, 1}, random).forward(draw(2, random), workspace), std::invalid_argument);
}

TEST(Mlp, LoadsPlainTensorsOfItsOwnShapesOnly) {
  const std::filesystem::path path = testing::TempDir() + "mlp-" + std::to_string(getpid());
  std::vector<float> w0{1, 2, -3, 4, 5, -6}, b0{1, 0, 0}, w1{1, 0, 0, 1, 1, 1}, b1{10, 20};
  const Archive saved = Archive::create("policy");
  saved.array("0.weight", std::span(w0), {2, 3});
  saved.array("0.bias", std::span(b0));
  saved.array("1.weight", std::span(w1), {3, 2});
  saved.array("1.bias", std::span(b1));
  saved.write(path);

  Random random(4);
  Mlp network({2, 3, 2}, random);
  network.serialize(Archive::open(path, "policy"));
  Workspace workspace(network, 1);
  EXPECT_EQ(widen(network.forward(std::vector{1.0f, 2.0f}, workspace)), Doubles({20, 32}));
  EXPECT_THROW(Mlp({3, 2, 3}, random).serialize(Archive::open(path, "policy")), InputError);
  std::filesystem::remove(path);
}

TEST(Adam, FollowsItsFormulaOnTheSumOfShards) {
  constexpr float kRate = 0.01f;
  constexpr float kTau = 0.25f;
  Random random(5);
  Mlp network = random_network({3, 7, 1}, random);
  Mlp target = network;
  Adam adam(network, kRate, /*shards=*/3);
  Doubles parameters = widen(network.parameters());
  Doubles lagging = parameters;
  Doubles mean(parameters.size());
  Doubles variance(parameters.size());
  for (int step = 1; step <= 20; ++step) {
    for (int shard = 0; shard < 3; ++shard) {
      test::randomize(adam.gradient(shard), random);
      adam.gradient(shard)[0] = 0;
      adam.gradient(shard)[1] *= 1e-8f;  // where epsilon matters
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const double g = adam.gradient(0)[i] + adam.gradient(1)[i] + adam.gradient(2)[i];
      mean[i] = 0.9 * mean[i] + 0.1 * g;
      variance[i] = 0.999 * variance[i] + 0.001 * g * g;
      parameters[i] -= kRate * mean[i] / (1 - std::pow(0.9, step)) /
                       (std::sqrt(variance[i] / (1 - std::pow(0.999, step))) + 1e-8);
      lagging[i] += kTau * (parameters[i] - lagging[i]);
    }
    adam.step(network, &target, kTau);
  }
  const auto near = testing::DoubleNear(2e-6);
  EXPECT_THAT(widen(network.parameters()), testing::Pointwise(near, parameters));
  EXPECT_THAT(widen(target.parameters()), testing::Pointwise(near, lagging));
}

}  // namespace
}  // namespace hindsight::nn

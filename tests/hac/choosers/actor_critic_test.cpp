#include <cmath>
#include <filesystem>
#include <limits>

#include <gtest/gtest.h>
#include <unistd.h>

#include <hindsight/common/support/archive.h>
#include <hindsight/hac/choosers/actor_critic.h>
#include <hindsight/hac/nn/denormals.h>

#include "hac/nn/reference_network.h"
#include "support/allocations.h"

namespace hindsight::hac {
namespace {

using test::Doubles;
using test::widen;
using Settings = ActorCritic::Settings;

constexpr Settings kTypical{.input_size = 6,
                            .action_size = 2,
                            .batch_size = 50,
                            .shards = 3,
                            .tau = 0.05f,
                            .action_penalty = 0.01f};

ActorCritic make(const Settings& settings, std::uint64_t seed = 1) {
  Random random(seed);
  return {settings, random};
}

// The rewards make targets fall on both sides of [-10, 0], and inside.
void fill(ActorCritic::Batch& batch, Random& random) {
  test::randomize(batch.inputs, random);
  test::randomize(batch.actions, random);
  test::randomize(batch.rewards, random, -14, 6);
  test::randomize(batch.discounts, random, 0, 1);
  test::randomize(batch.next_inputs, random);
}

ActorCritic::Statistics train(ActorCritic& learner, int updates, int threads = 1) {
  Random random(2);
  Workers workers(threads);
  ActorCritic::Statistics statistics;
  for (int update = 0; update < updates; ++update) {
    fill(learner.batch(), random);
    statistics = learner.update(workers);
  }
  return statistics;
}

void expect_same_networks(const ActorCritic& a, const ActorCritic& b) {
  EXPECT_EQ(widen(a.actor().parameters()), widen(b.actor().parameters()));
  EXPECT_EQ(widen(a.critic().parameters()), widen(b.critic().parameters()));
}

// The losses of DDPG, a sample at a time.
struct Reference {
  Doubles column(const nn::Floats& field, int sample) const {
    const std::size_t rows = field.size() / s.batch_size;
    return widen(std::span(field).subspan(sample * rows, rows));
  }

  double q(const Doubles& critic, Doubles input, const Doubles& action) const {
    input.insert(input.end(), action.begin(), action.end());
    const double z = test::forward(learner.critic().sizes(), critic, input)[0];
    return s.bounded_q ? s.lowest_value / (1 + std::exp(-z)) : z;
  }

  double policy_value(const Doubles& actor, const Doubles& critic, const Doubles& input,
                      double penalty) const {
    Doubles action = test::forward(learner.actor().sizes(), actor, input);
    double squares = 0;
    for (double& z : action) {
      squares += z * z;
      z = std::tanh(z);
    }
    return q(critic, input, action) - penalty * squares / s.action_size;
  }

  double critic_loss(const Doubles& critic) const {
    double sum = 0;
    for (int i = 0; i < s.batch_size; ++i) {
      const double next =
          policy_value(target_actor, target_critic, column(batch.next_inputs, i), 0);
      const double y =
          std::clamp<double>(batch.rewards[i] + batch.discounts[i] * next, s.lowest_value, 0);
      sum += std::pow(q(critic, column(batch.inputs, i), column(batch.actions, i)) - y, 2);
    }
    return sum / s.batch_size;
  }

  double actor_loss(const Doubles& actor, const Doubles& critic) const {
    double sum = 0;
    for (int i = 0; i < s.batch_size; ++i) {
      sum -= policy_value(actor, critic, column(batch.inputs, i), s.action_penalty);
    }
    return sum / s.batch_size;
  }

  void follow_networks() {
    const auto follow = [&](Doubles& target, std::span<const float> online) {
      for (std::size_t i = 0; i < target.size(); ++i) target[i] += s.tau * (online[i] - target[i]);
    };
    follow(target_actor, learner.actor().parameters());
    follow(target_critic, learner.critic().parameters());
  }

  ActorCritic& learner;
  const Settings& s = learner.settings();
  const ActorCritic::Batch& batch = learner.batch();
  Doubles target_actor = widen(learner.actor().parameters());
  Doubles target_critic = widen(learner.critic().parameters());
};

void expect_gradients_of_the_reference(const Settings& settings) {
  ActorCritic learner = make(settings);
  Reference reference{learner};
  // Some training first, so that the last layers are not tiny and the targets lag.
  for (int update = 0; update < 10; ++update) {
    train(learner, 1);
    reference.follow_networks();
  }
  const Doubles actor = widen(learner.actor().parameters());
  const Doubles critic = widen(learner.critic().parameters());
  std::vector<float> q(settings.batch_size);
  learner.value(learner.batch().inputs, learner.batch().actions, q);
  Workers workers(1);
  const ActorCritic::Statistics statistics = learner.update(workers);
  const Doubles stepped_critic = widen(learner.critic().parameters());

  const auto critic_loss = [&](const Doubles& p) { return reference.critic_loss(p); };
  const auto actor_loss = [&](const Doubles& p) { return reference.actor_loss(p, stepped_critic); };
  EXPECT_LT(test::gradient_error(critic_loss, critic, learner.critic_adam().last_gradient()), 1e-4);
  EXPECT_LT(test::gradient_error(actor_loss, actor, learner.actor_adam().last_gradient()), 1e-4);
  EXPECT_NEAR(statistics.critic_loss, critic_loss(critic), 1e-4);
  EXPECT_NEAR(statistics.actor_loss, actor_loss(actor), 1e-5);
  EXPECT_EQ(statistics.min_q, *std::min_element(q.begin(), q.end()));
  EXPECT_EQ(statistics.max_q, *std::max_element(q.begin(), q.end()));
}

TEST(ActorCritic, GradientsMatchCentralDifferences) {
  Settings settings{.input_size = 3,
                    .action_size = 2,
                    .hidden_width = 9,
                    .hidden_depth = 2,
                    .batch_size = 11,
                    .shards = 3,
                    .actor_rate = 0.03f,
                    .critic_rate = 0.03f};
  expect_gradients_of_the_reference(settings);
  settings.tau = 0.1f;
  settings.action_penalty = 0.05f;
  expect_gradients_of_the_reference(settings);
  settings.bounded_q = false;
  expect_gradients_of_the_reference(settings);
}

TEST(ActorCritic, BoundedValuesStartAsInThePaper) {
  ActorCritic learner = make(kTypical);
  std::vector<float> q(1);
  learner.value(std::vector(6, 0.5f), std::vector(2, -0.5f), q);
  EXPECT_NEAR(q[0], -0.067, 0.001);
}

TEST(ActorCritic, ThreadsDoNotChangeTheBits) {
  Settings odd = kTypical;
  odd.hidden_width = 21;
  for (const Settings& settings : {kTypical, odd}) {
    ActorCritic one = make(settings);
    ActorCritic two = make(settings);
    EXPECT_EQ(train(one, 50, 1).critic_loss, train(two, 50, 2).critic_loss);
    expect_same_networks(one, two);
  }
}

TEST(ActorCritic, ResumesExactly) {
  const std::filesystem::path path = testing::TempDir() + "learner-" + std::to_string(getpid());
  ActorCritic original = make(kTypical);
  train(original, 5);
  const Archive archive = Archive::create("checkpoint");
  original.serialize(archive);
  archive.write(path);
  ActorCritic resumed = make(kTypical, /*seed=*/9);
  resumed.serialize(Archive::open(path, "checkpoint"));
  std::filesystem::remove(path);
  train(original, 5);
  train(resumed, 5);
  expect_same_networks(original, resumed);
}

TEST(ActorCritic, NanInAnyFieldSurfaces) {
  using Batch = ActorCritic::Batch;
  Workers workers(1);
  for (const auto field :
       {&Batch::inputs, &Batch::actions, &Batch::rewards, &Batch::discounts, &Batch::next_inputs}) {
    ActorCritic learner = make(kTypical);
    train(learner, 1);
    nn::Floats& values = learner.batch().*field;
    values[values.size() / 2] = NAN;
    const ActorCritic::Statistics first = learner.update(workers);
    EXPECT_TRUE(std::isnan(first.critic_loss) && std::isnan(first.actor_loss));
    const ActorCritic::Statistics next = train(learner, 1);
    EXPECT_TRUE(std::isnan(next.min_q) && std::isnan(next.max_q));
  }
}

TEST(ActorCritic, UpdateAllocatesNothing) {
  const long at_start = test::allocations();
  ActorCritic learner = make(kTypical);
  const long constructed = test::allocations();
  ASSERT_GT(constructed, at_start);
  train(learner, 3);
  EXPECT_EQ(test::allocations(), constructed);
}

bool has_denormals() {
  const volatile float smallest = std::numeric_limits<float>::min();
  return smallest / 2 != 0;
}

TEST(ActorCritic, UpdateRestoresTheDenormalMode) {
  ActorCritic learner = make(kTypical);
  train(learner, 2, /*threads=*/2);
  EXPECT_TRUE(has_denormals());
  const nn::FlushDenormals flush;
  if (has_denormals()) GTEST_SKIP() << "this processor's mode is left alone";
  train(learner, 2);
  EXPECT_FALSE(has_denormals());
}

}  // namespace
}  // namespace hindsight::hac

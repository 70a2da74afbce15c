#pragma once

#include <cstdint>

#include <gtest/gtest.h>

#include "hac/arena.h"

namespace hindsight::test {

// `budget` is about three times what the agent needs, which --gtest_output=json shows as "steps".
inline void expect_learns(Agent& agent, std::int64_t budget) {
  const Summary summary = agent.train({.max_steps = budget, .target_success = 0.95});
  testing::Test::RecordProperty("steps", static_cast<int>(summary.steps));
  EXPECT_TRUE(summary.solved) << summary.message << failed_episodes(agent);
  EXPECT_GT(summary.success_rate.value_or(0), 0.85);
}

}  // namespace hindsight::test

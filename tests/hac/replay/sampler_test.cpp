// Replay and sampling, in a world whose state is a clock, so that a sample shows where it is from.
#include <cmath>
#include <map>
#include <memory>
#include <vector>

#include <gtest/gtest.h>

#include <hindsight/common/training/rollout.h>
#include <hindsight/hac/replay/hindsight_sampler.h>

namespace hindsight::hac {
namespace {

constexpr int kLevels = 3;
constexpr int kStepsOfAnEpisode = 64;  // at most
constexpr float kRange = 1 << 16;      // a power of two, so that scaling is exact

// Episode e counts up from 64e, towards the goal −1 − e, and ends at random in any way but success.
class Clock final : public Environment<Vector> {
 public:
  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    random_ = Random(episode.seed);
    state = {static_cast<float>(kStepsOfAnEpisode * episode.index)};
    goal = {static_cast<float>(-1 - episode.index)};
  }

  Ending step(const Vector& /*action*/, Vector& state) override {
    state[0] += 1;
    if (!random_.chance(0.02)) return Ending::kNone;
    return random_.chance(0.5) ? Ending::kTerminated : Ending::kUnstable;
  }

 private:
  Random random_;
};

struct Sample {
  float state, action, reward, next_state, goal, discount;

  // Proposed subgoals are never whole, and the task's goals are negative.
  static bool achieved(float point) { return point > 0 && point == std::floor(point); }
};

class Sampling : public testing::Test {
 public:
  using Space = hac::Space;

  const Space& space() const { return plan_.space; }
  const Hierarchy& hierarchy() const { return space().hierarchy; }

  // Half of the subgoals are reached after two steps, and half lie in the past.
  void act(int level, std::span<const Decision<Vector>> decisions) {
    for (const Decision<Vector>& decision : decisions) {
      const float now = (*decision.state)[0];
      *decision.choice = {level == 0 ? 0.5F : now + (random_.chance(0.5) ? 2.25F : -0.75F)};
    }
  }

 protected:
  // What really happened in a primitive step.
  struct Step {
    int segment[kLevels] = {};
    float goal[kLevels] = {};  // 0 unless the level's attempt finished
    bool terminated = false;
  };

  // Fills the replays, and hands samples of each level to `check` now and then, also while
  // segments are open.
  template <class Check>
  void play(int ticks, const Check& check) {
    Task task;
    task.step_limit = kStepsOfAnEpisode - 1;
    task.make_environment = [] { return std::make_unique<Clock>(); };
    task.state_size = 1;
    task.action_bounds = {{-1, 1}};
    task.state_bounds = {{-kRange, kRange}};
    task.goal.coordinates = {{.tolerance = 0.4F, .bounds = {-kRange, kRange}, .speed = 1}};
    plan_ = make_plan(measure(task, 0).task, options_, settings_);

    const int lanes = *plan_.options.lanes;
    std::vector<Replay> replays(lanes, Replay(space(), plan_.options.rules(), capacity_));
    std::vector<Step> open(lanes);
    Workers workers(1);
    Rollout<Space> rollout(task, hierarchy(), lanes, workers);
    rollout.explore(0, *plan_.options.test_rate);
    std::vector<HindsightSampler> samplers{{plan_, 0}, {plan_, 1}, {plan_, 2}};
    for (int tick = 1, episodes = 0; tick <= ticks && !HasFailure(); ++tick) {
      for (int lane = 0; lane < lanes; ++lane) {
        if (rollout[lane].running()) continue;
        rollout[lane].begin({random_.bits(), episodes++, /*training=*/true});
        for (int& segment : open[lane].segment) segment = ++segments_;
      }
      rollout.tick(
          *this,
          [&](int lane, const Record<Vector>& record) {
            replays[lane].add(record);
            note(record, open[lane]);
          },
          [&](int lane) { replays[lane].end_episode(); });
      for (int level = 0; level < kLevels && tick % ticks_between_draws_ == 0; ++level) {
        if (!samplers[level].ready(replays)) continue;
        for (const Sample& sample : draw(samplers[level], replays, level)) check(level, sample);
      }
    }
  }

  const Step& step_from(float state) const { return steps_.at(static_cast<int>(state)); }

  bool is_penalty(int level, const Sample& sample) const {
    return level > 0 && sample.action == sample.state - 0.75F && sample.discount == 0 &&
           sample.reward == space().levels[level].valuation.lowest &&
           !step_from(sample.next_state - 1).terminated;
  }

  Options options_{.levels = kLevels, .horizon = 5};
  Settings settings_{.other_goal_share = 0,
                     .future_goals = true,
                     .scaled_inputs = false,
                     .relative_subgoals = false,
                     .middle_horizon = 2,
                     .top_horizon = 3};
  int capacity_ = 64;
  int batch_size_ = 32;
  int ticks_between_draws_ = 7;
  int attempts_[kLevels] = {};
  int penalties_[kLevels] = {};

 private:
  void note(const Record<Vector>& record, Step& open) {
    const int first = static_cast<int>(record.state[0]);
    if (record.level == 0) {
      steps_[first] = open;
      steps_[first].terminated = record.terminated();
    }
    for (int i = 0; i < record.steps; ++i) steps_[first + i].goal[record.level] = record.goal[0];
    if (record.closes_segment) open.segment[record.level] = ++segments_;
    ++attempts_[record.level];
    penalties_[record.level] += record.tested && record.result == Result::kMissed;
  }

  std::vector<Sample> draw(HindsightSampler& sampler, std::span<const Replay> replays, int level) {
    const int inputs = space().levels[level].view.size();
    ActorCritic::Batch batch{nn::Floats(inputs * batch_size_), nn::Floats(batch_size_),
                             nn::Floats(batch_size_), nn::Floats(batch_size_),
                             nn::Floats(inputs * batch_size_)};
    sampler.fill(replays, draws_, batch);
    std::vector<Sample> samples;
    for (int i = 0; i < batch_size_; ++i) {
      EXPECT_EQ(batch.inputs[inputs * i + 1], batch.next_inputs[inputs * i + 1]) << "one goal";
      samples.push_back({batch.inputs[inputs * i], batch.actions[i] * (level > 0 ? kRange : 1),
                         batch.rewards[i], batch.next_inputs[inputs * i],
                         batch.inputs[inputs * i + 1], batch.discounts[i]});
    }
    return samples;
  }

  Plan plan_;
  Random random_{1};
  Random draws_{2};
  int segments_ = 0;
  std::map<int, Step> steps_;  // by the state that they start from
};

class SamplingLanes : public Sampling, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(OneAndSeveral, SamplingLanes, testing::Values(1, 3));

TEST_P(SamplingLanes, NoHindsightGoalCrossesASegmentWhenTheReplayWraps) {
  options_.lanes = GetParam();
  int relabelled = 0;
  play(1500, [&](int level, const Sample& sample) {
    const Step& first = step_from(sample.state);
    ASSERT_EQ(step_from(sample.next_state - 1).segment[level], first.segment[level]);
    if (!Sample::achieved(sample.goal)) {
      ASSERT_EQ(sample.goal, first.goal[level]);
      return;
    }
    ++relabelled;
    ASSERT_EQ(step_from(sample.goal - 1).segment[level], first.segment[level]);
    ASSERT_GE(sample.goal, sample.next_state);
  });
  EXPECT_GT(relabelled, 1000);
}

TEST_P(SamplingLanes, ThePapersGoalsMayBeEarlierButStayInTheSegment) {
  options_.lanes = GetParam();
  settings_.future_goals = false;
  settings_.relabel_penalties = false;
  settings_.window_share = 0;
  int earlier = 0;
  play(1500, [&](int level, const Sample& sample) {
    if (!Sample::achieved(sample.goal)) return;
    ASSERT_FALSE(is_penalty(level, sample));
    ASSERT_EQ(step_from(sample.goal - 1).segment[level], step_from(sample.state).segment[level]);
    earlier += sample.goal < sample.next_state;
  });
  EXPECT_GT(earlier, 100);
}

TEST_F(Sampling, RewardAndDiscountFollowTheGoalDrawn) {
  std::map<float, int> rewards;
  play(1500, [&](int level, const Sample& sample) {
    // A penalised proposal lies in the past; a hindsight action is where the attempt led.
    const bool penalty = level > 0 && sample.action < sample.state;
    if (level > 0 && !penalty) {
      ASSERT_NEAR(sample.action, sample.next_state, 0.25);
    }
    const Valuation valuation = space().levels[level].valuation;
    Outcome expected{-1, valuation.gamma};
    if (std::abs(sample.goal - sample.next_state) < 0.4F) expected = {0, 0};
    if (step_from(sample.next_state - 1).terminated) expected = {valuation.lowest, 0};
    if (penalty) expected = {-static_cast<float>(hierarchy().attempts(level)), 0};
    ASSERT_EQ((Outcome{sample.reward, sample.discount}), expected);
    ++rewards[sample.reward];
  });
  EXPECT_EQ(rewards.size(), 5) << "0, -1, and each level's lowest value";
}

// With N attempts and P penalties, the paper's buffer holds 4N + P transitions.
TEST_F(Sampling, PenaltiesHaveThePapersShare) {
  options_.test_rate = 1;
  settings_.penalty_weight = Settings::of(Preset::kPaper).penalty_weight;
  capacity_ = 1 << 14;
  batch_size_ = 20'000;
  ticks_between_draws_ = 2000;
  double drawn[kLevels] = {};
  play(2000,
       [&](int level, const Sample& sample) { drawn[level] += sample.action < sample.state; });
  for (int level = 1; level < kLevels; ++level) {
    const double share = penalties_[level] / (4.0 * attempts_[level] + penalties_[level]);
    EXPECT_GT(share, 0.05);
    EXPECT_NEAR(drawn[level] / batch_size_, share, 0.01);
  }
}

TEST_F(Sampling, OtherEpisodesGoalsGoToTheTopLevelAlone) {
  settings_.other_goal_share = 0.5;
  int others[kLevels] = {};
  play(500, [&](int level, const Sample& sample) {
    const float own = step_from(sample.state).goal[level];
    others[level] += !Sample::achieved(sample.goal) && sample.goal != own;
  });
  EXPECT_EQ(others[0] + others[1], 0);
  EXPECT_GT(others[2], 0);
}

TEST_F(Sampling, WithoutHindsightGoalsOnlyThePursuedGoalIsReplayed) {
  options_.hindsight_goals = false;
  settings_.other_goal_share = 0.5;
  play(1500, [&](int level, const Sample& sample) {
    const float pursued = step_from(sample.state).goal[level];
    if (pursued == 0) return;  // an unstable step cut the attempt off before its goal was recorded
    ASSERT_EQ(sample.goal, pursued) << "level " << level;
  });
}

TEST_F(Sampling, WithoutHindsightActionsOnlyProposedSubgoalsAreReplayed) {
  options_.hindsight_actions = false;
  play(500, [&](int level, const Sample& sample) {
    if (level == 0) return;
    ASSERT_EQ(sample.action, step_from(sample.state).goal[level - 1]);
  });
}

TEST_F(Sampling, WithoutTestsNothingIsPenalized) {
  options_.test_rate = 0;
  play(500, [&](int level, const Sample& sample) { ASSERT_FALSE(is_penalty(level, sample)); });
}

TEST_F(Sampling, NoisyMissesArePenalizedOnRequest) {
  options_.test_rate = 0;
  options_.penalize_noisy_misses = true;
  int penalties = 0;
  play(500, [&](int level, const Sample& sample) { penalties += is_penalty(level, sample); });
  EXPECT_GT(penalties, 0);
}

TEST_F(Sampling, OnlyTheNewestStepsAreKept) {
  options_.lanes = 1;
  ticks_between_draws_ = 1000;
  batch_size_ = 2000;
  std::map<float, int> states;
  play(1000, [&](int /*level*/, const Sample& sample) { ++states[sample.state]; });
  EXPECT_EQ(states.size(), capacity_);
}

}  // namespace
}  // namespace hindsight::hac

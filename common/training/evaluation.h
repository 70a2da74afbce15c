#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <hindsight/common/hierarchy/hierarchy.h>
#include <hindsight/common/hierarchy/transition_log.h>
#include <hindsight/common/task/environment.h>

namespace hindsight {

// One episode, for people to look at. A table's points are vectors of one number.
struct Trace {
  struct Subgoal {
    int level;  // that proposed it
    int step;   // index of the state in which it was proposed
    int steps;  // for which it was pursued
    Vector goal;
    bool reached;
  };

  Vector goal;
  std::vector<Vector> states;  // from the start on
  std::vector<Vector> actions;
  std::vector<Subgoal> subgoals;  // in the order proposed
  bool success = false;
};

inline constexpr int kMaxEpisodes = 10'000'000;

class Evaluation;

struct EvaluationRequest {
  int episodes = 100;
  std::uint64_t seed = 0;
  Purpose purpose = Purpose::kTestEpisodes;
  // Asked after each batch of episodes, which then start small; true ends the evaluation.
  std::function<bool(const Evaluation&)> enough;
  // If set, episodes that are stuck end as failures. It is the longest stall known of a success.
  std::optional<int> longest_stall;
  // Called in the order of the episodes.
  std::function<void(const Trace&)> on_trace;
  std::function<void(int episode, const Transition&)> on_transition;
  Rules rules;  // by which those transitions are made
  // Asked often; true abandons the episodes under way.
  std::function<bool()> interrupted;
};

struct RateInterval {
  double low = 0;
  double high = 1;
};

// Wilson's score interval with a continuity correction, `z` standard errors to each side.
RateInterval rate_interval(double successes, double episodes, double z = 1.96);

// The tally of noise-free episodes.
class Evaluation {
 public:
  void add(Ending ending, int steps, std::optional<double> shortest_steps, int stall = 0);
  void count_played(std::int64_t steps) { steps_played_ += steps; }

  int episodes() const { return episodes_; }
  int unstable_episodes() const { return unstable_; }
  int successes() const { return successes_; }
  double success_rate() const;
  // The rate's 95% interval.
  double success_low() const { return rate_interval(successes_, episodes_).low; }
  double success_high() const { return rate_interval(successes_, episodes_).high; }
  // Over all episodes, failed ones too.
  double mean_steps() const;
  // The mean of steps ÷ shortest path over the successes, where the task knows that path.
  std::optional<double> path_ratio() const;
  double path_ratio_error() const;
  // What it cost, with the episodes that were abandoned.
  std::int64_t steps_played() const { return steps_played_; }
  // Of any success; see Stall.
  int longest_stall() const { return longest_stall_; }

 private:
  int episodes_ = 0;
  int successes_ = 0;
  int unstable_ = 0;
  int ratios_ = 0;
  int longest_stall_ = 0;
  std::int64_t steps_played_ = 0;
  double steps_ = 0;
  double ratio_sum_ = 0;
  double ratio_squares_ = 0;
};

}  // namespace hindsight

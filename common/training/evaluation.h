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

  Vector goal;                 // at the start
  std::vector<Vector> states;  // from the start on
  std::vector<Vector> actions;
  std::vector<Subgoal> subgoals;  // in the order proposed
  bool success = false;
  std::vector<Vector> goals;  // one for each state, if the goal moved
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
  // Of the episode just added.
  void count_visits(bool started_solved, bool touched) {
    started_solved_ += started_solved ? 1 : 0;
    touched_ += touched ? 1 : 0;
  }

  int episodes() const { return episodes_; }
  int unstable_episodes() const { return unstable_; }
  int successes() const { return successes_; }
  // Where the goal is held, of being there at the last step.
  double success_rate() const { return share(successes_); }
  // Of being there after any step.
  double touched_rate() const { return share(touched_); }
  // Of failing at the step limit, and of failing sooner, as by a fall.
  double timeout_rate() const { return share(episodes_ - successes_ - crashes_ - unstable_); }
  double crash_rate() const { return share(crashes_); }
  // Episodes whose start was at the goal. They are played and judged like any other.
  int started_solved() const { return started_solved_; }
  // The rate's 95% interval.
  double success_low() const { return rate_interval(successes_, episodes_).low; }
  double success_high() const { return rate_interval(successes_, episodes_).high; }
  // Over all episodes, failed ones too.
  double mean_steps() const { return share(steps_); }
  // The mean of steps ÷ shortest path over the successes, where the task knows that path.
  std::optional<double> path_ratio() const;
  double path_ratio_error() const;
  // What it cost, with the episodes that were abandoned.
  std::int64_t steps_played() const { return steps_played_; }
  // Of any success; see Stall.
  int longest_stall() const { return longest_stall_; }

 private:
  double share(double count) const { return episodes_ > 0 ? count / episodes_ : 0; }

  int episodes_ = 0;
  int touched_ = 0;
  int crashes_ = 0;
  int started_solved_ = 0;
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

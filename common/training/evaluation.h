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

struct EvaluationRequest {
  int episodes = 100;
  std::uint64_t seed = 0;
  Purpose purpose = Purpose::kTestEpisodes;
  // Give up as soon as this is out of reach.
  std::optional<Target> target;
  // Called in the order of the episodes.
  std::function<void(const Trace&)> on_trace;
  std::function<void(int episode, const Transition&)> on_transition;
  Rules rules;  // by which those transitions are made
  // Asked often; true abandons the episodes under way.
  std::function<bool()> interrupted;
};

// The tally of noise-free episodes.
class Evaluation {
 public:
  void add(Ending ending, int steps, std::optional<double> shortest_steps);

  int episodes() const { return episodes_; }
  int unstable_episodes() const { return unstable_; }
  double success_rate() const;
  // Over all episodes, failed ones too.
  double mean_steps() const;
  // The mean of steps ÷ shortest path over the successes, where the task knows that path.
  std::optional<double> path_ratio() const;

  // Whether going on to `planned` episodes cannot meet the target, or almost surely will not.
  bool hopeless(const Target& target, int planned) const;

 private:
  int episodes_ = 0;
  int successes_ = 0;
  int unstable_ = 0;
  int ratios_ = 0;
  double steps_ = 0;
  double ratio_sum_ = 0;
  double ratio_squares_ = 0;
};

}  // namespace hindsight

#pragma once

#include <cstdint>
#include <vector>

#include <hindsight/common/training/evaluation.h>

namespace hindsight {

// No rate is reported, and no target is met, on fewer episodes.
inline constexpr int kFewestEpisodes = 100;

// Decides from as few episodes as it can whether a policy meets a target. To pass, the rate must
// reach the target, and its lower confidence bound must be as high as that of `episodes` episodes
// right at the target, and within ten points of it.
class SequentialTest {
 public:
  SequentialTest(const Target& target, int episodes);

  // More than `episodes` where those could not show the rate to be within ten points.
  int most_episodes() const { return most_episodes_; }

  // Takes the tally after each batch of episodes.
  bool decided(const Evaluation& so_far);
  bool passed() const { return passed_; }

  // The share of successes is biased, since it decides when to stop. This estimate is not: it is
  // the chance that the first episode was a success, given the tally and that the test went on
  // until then (Girshick, Mosteller and Savage 1946).
  double success_rate(const Evaluation& last) const;

 private:
  // Shares of all the orders in which some successes and failures can come.
  struct Orders {
    double undecided = 0;
    double undecided_and_first_won = 0;
  };

  bool passes(int successes, const Evaluation& so_far) const;
  bool fails(int successes, const Evaluation& so_far) const;
  void count_orders(int episodes);

  Target target_;
  double floor_;
  int most_episodes_;
  bool passed_ = false;
  std::vector<Orders> orders_ = {{1, 0},
                                 {1, 1}};  // by the number of successes, from one episode on
};

// The steps that validation may play for each step of training.
double validation_allowance(const TaskTerms& task);

// When validations are due. It counts steps and never seconds, so that runs repeat. Checkpoints
// store these bytes.
struct ValidationSchedule {
  std::int64_t last = 0;  // training steps at the last one
  std::int64_t count = 0;
  std::int64_t steps_played = 0;

  std::int64_t next(std::int64_t interval, double allowance) const;
  // Some validations end no episode early, to learn how long a success may stall.
  bool plays_whole_episodes() const { return count % 4 == 0; }
};

}  // namespace hindsight

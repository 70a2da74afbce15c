#pragma once

#include <array>
#include <cstdint>

namespace hindsight::hac {

// Says which of two stacks trains. The leader goes on while it improves. Once it stalls, the other
// gets a short trial, and the lead if it validates better. Each lost trial makes the next one
// rarer. Checkpoints store these bytes.
class Turns {
 public:
  explicit Turns(std::int64_t first_review) : next_review_(first_review) {}

  int active() const { return static_cast<int>(active_); }
  int leader() const { return static_cast<int>(leader_); }

  // Takes a validation of the active stack after `steps` of training by both. `explored` counts
  // what that stack knows of the world, such as a table's cells.
  void on_validation(std::int64_t steps, double success_rate, double explored);

  // For an active stack that can get no further. The other gets a trial, or else the lead.
  void give_up(std::int64_t steps, bool on_trial);

  bool valid() const;

 private:
  // Over a stack's last turn.
  struct Standing {
    double success_rate = 0;
    double explored = 0;
  };

  void review(std::int64_t steps, const Standing& now);

  std::int64_t active_ = 0;
  std::int64_t leader_ = 0;
  std::int64_t lost_trials_ = 0;
  std::int64_t next_review_;
  std::int64_t validations_ = 0;  // of this turn
  double rate_sum_ = 0;
  std::array<Standing, 2> standings_{};
};

}  // namespace hindsight::hac

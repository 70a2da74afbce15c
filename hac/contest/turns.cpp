#include <algorithm>
#include <utility>

#include <hindsight/common/options/options.h>
#include <hindsight/hac/contest/turns.h>

namespace hindsight::hac {
namespace {

// A validation of a poor policy has few episodes, so a turn is judged on several.
constexpr int kFewestValidations = 3;
constexpr double kLeastGain = 0.1;  // in the success rate, and as a share of what is explored
constexpr double kGoodEnough = 0.85;
constexpr int kStepsForOneOfTrial = 5;
constexpr int kMostLostTrials = 8;

}  // namespace

void Turns::on_validation(std::int64_t steps, double success_rate, double explored) {
  rate_sum_ += success_rate;
  if (++validations_ < kFewestValidations || steps < next_review_) return;
  review(steps, {std::exchange(rate_sum_, 0) / std::exchange(validations_, 0), explored});
}

void Turns::review(std::int64_t steps, const Standing& now) {
  const Standing before = std::exchange(standings_[active_], now);
  const bool improving = now.success_rate > before.success_rate + kLeastGain ||
                         now.explored > before.explored * (1 + kLeastGain);
  // The measurements spoke for the first stack, so it wins a close call.
  const double margin = active_ == 0 ? -kLeastGain : kLeastGain;
  if (active_ == leader_) {
    if (!improving && now.success_rate < kGoodEnough) active_ = 1 - leader_;
  } else if (now.success_rate > standings_[leader_].success_rate + margin) {
    leader_ = active_;
  } else if (!improving || now.success_rate + kLeastGain < standings_[leader_].success_rate) {
    active_ = leader_;
    lost_trials_ = std::min<std::int64_t>(lost_trials_ + 1, kMostLostTrials);
  }
  next_review_ =
      steps + (active_ == leader_ ? (steps / 2) << lost_trials_ : steps / kStepsForOneOfTrial);
}

void Turns::give_up(std::int64_t steps, bool on_trial) {
  if (validations_ > 0) standings_[active_].success_rate = rate_sum_ / validations_;
  rate_sum_ = validations_ = 0;
  active_ = 1 - active_;
  if (!on_trial) leader_ = active_;
  next_review_ = steps + steps / kStepsForOneOfTrial;
}

bool Turns::valid() const {
  const auto within = [](std::int64_t value, std::int64_t most) {
    return value >= 0 && value <= most;
  };
  return within(active_, 1) && within(leader_, 1) && within(lost_trials_, kMostLostTrials) &&
         within(validations_, kMaxCount);
}

}  // namespace hindsight::hac

#include <algorithm>
#include <cmath>

#include <hindsight/common/training/evaluation.h>

namespace hindsight {

RateInterval rate_interval(double successes, double episodes, double z) {
  const auto bound = [episodes](double count, double errors) {
    const double spread = std::sqrt(count * (1 - count / episodes) + errors * errors / 4);
    return (count + errors * errors / 2 + errors * spread) / (episodes + errors * errors);
  };
  RateInterval interval;
  if (successes > 0.5) interval.low = bound(successes - 0.5, -z);
  if (successes < episodes - 0.5) interval.high = bound(successes + 0.5, z);
  return interval;
}

void Evaluation::add(Ending ending, int steps, std::optional<double> shortest_steps, int stall) {
  ++episodes_;
  steps_ += steps;
  if (ending == Ending::kUnstable) ++unstable_;
  if (ending == Ending::kTerminated) ++crashes_;
  if (ending != Ending::kSuccess) return;
  ++successes_;
  longest_stall_ = std::max(longest_stall_, stall);
  if (!shortest_steps) return;
  const double ratio = steps / *shortest_steps;
  ++ratios_;
  ratio_sum_ += ratio;
  ratio_squares_ += ratio * ratio;
}

std::optional<double> Evaluation::path_ratio() const {
  if (ratios_ == 0) return std::nullopt;
  return ratio_sum_ / ratios_;
}

double Evaluation::path_ratio_error() const {
  if (ratios_ == 0) return 0;
  const double mean = ratio_sum_ / ratios_;
  return std::sqrt(std::max(ratio_squares_ / ratios_ - mean * mean, 0.0) / ratios_);
}

}  // namespace hindsight

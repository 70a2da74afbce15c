#include <algorithm>
#include <cmath>

#include <hindsight/common/training/evaluation.h>

namespace hindsight {
namespace {

// Standard errors by which a sample must fall short before it is given up.
constexpr double kDoubt = 2.5;
constexpr int kFewestRatios = 30;

}  // namespace

void Evaluation::add(Ending ending, int steps, std::optional<double> shortest_steps) {
  ++episodes_;
  steps_ += steps;
  if (ending == Ending::kUnstable) ++unstable_;
  if (ending != Ending::kSuccess) return;
  ++successes_;
  if (!shortest_steps) return;
  const double ratio = steps / *shortest_steps;
  ++ratios_;
  ratio_sum_ += ratio;
  ratio_squares_ += ratio * ratio;
}

double Evaluation::success_rate() const {
  return static_cast<double>(successes_) / std::max(episodes_, 1);
}

double Evaluation::mean_steps() const { return steps_ / std::max(episodes_, 1); }

std::optional<double> Evaluation::path_ratio() const {
  if (ratios_ == 0) return std::nullopt;
  return ratio_sum_ / ratios_;
}

bool Evaluation::hopeless(const Target& target, int planned) const {
  const int failures = episodes_ - successes_;
  if (static_cast<double>(planned - failures) / planned < target.success) return true;

  const double expected = episodes_ * (1 - target.success);
  if (failures > expected + kDoubt * std::sqrt(expected * target.success) + 1) return true;

  if (ratios_ < kFewestRatios) return false;
  const double mean = ratio_sum_ / ratios_;
  const double variance = std::max(ratio_squares_ / ratios_ - mean * mean, 0.0);
  return mean - kDoubt * std::sqrt(variance / ratios_) > target.path_ratio;
}

}  // namespace hindsight

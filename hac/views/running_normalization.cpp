#include <cmath>

#include <hindsight/hac/views/running_normalization.h>

namespace hindsight::hac {
namespace {

// The inputs come scaled to about [-1, 1]. That counts for this many samples, so the first few
// cannot set the scale, and what hardly varies is not blown up.
constexpr double kPriorSamples = 100;
constexpr double kLeastDeviation = 0.05;

}  // namespace

RunningNormalization::RunningNormalization(int inputs, float weight)
    : weight_(weight), mean_(inputs, 0), scale_(inputs, 1), sums_(1 + 2 * inputs, 0) {}

void RunningNormalization::observe(std::span<const float> input) {
  const double count = ++sums_[0] + kPriorSamples;
  for (int i = 0; i < inputs(); ++i) {
    const double mean = (sums_[1 + 2 * i] += input[i]) / count;
    const double square = ((sums_[2 + 2 * i] += input[i] * input[i]) + kPriorSamples) / count;
    mean_[i] = mean;
    scale_[i] = 1 / std::sqrt(std::max(square - mean * mean, kLeastDeviation * kLeastDeviation));
  }
}

void RunningNormalization::serialize(const Archive& archive, int /*state_size*/,
                                     int /*goal_size*/) {
  const Archive group = archive.group("running");
  if (group.loading()) mean_.resize(group.stored_bytes("mean") / sizeof(float));
  serialize_scales(group, "mean", mean_, inputs());
  serialize_scales(group, "scale", scale_, inputs());
  if (group.loading() ? group.contains("weight") : weight_ != 1) group.value("weight", weight_);
  check_scales(group, std::span(&weight_, 1));
  group.vector("sums", sums_);
  if (std::ssize(sums_) != 1 + 2 * inputs()) group.refuse("its sizes disagree");
  if (sums_[0] < 0 || !std::ranges::all_of(sums_, [](double sum) { return std::isfinite(sum); })) {
    group.refuse("its counters are out of range");
  }
}

}  // namespace hindsight::hac

#include <algorithm>

#include <hindsight/app/compare/statistics.h>
#include <hindsight/common/support/random.h>

namespace hindsight::app {
namespace {

constexpr int kResamples = 2000;

// Of a sample that has sorted[i] counts[i] times, so a resample needs no sorting.
double interquartile_mean(const std::vector<double>& sorted, const std::vector<int>& counts) {
  const int size = static_cast<int>(sorted.size());
  const int first = size / 4;
  const int last = size - first;
  double sum = 0;
  for (int i = 0, rank = 0; i < size; rank += counts[i++]) {
    const int kept = std::min(rank + counts[i], last) - std::max(rank, first);
    if (kept > 0) sum += kept * sorted[i];
  }
  return sum / (last - first);
}

}  // namespace

ComparisonFacts::Estimate estimate(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  const int size = static_cast<int>(values.size());
  std::vector<int> counts(size, 1);
  ComparisonFacts::Estimate result{(values[(size - 1) / 2] + values[size / 2]) / 2,
                                   interquartile_mean(values, counts)};
  if (size == 1) return result;

  Random random(0, Purpose::kBootstrap);
  std::vector<double> means(kResamples);
  for (double& mean : means) {
    std::ranges::fill(counts, 0);
    for (int draw = 0; draw < size; ++draw) ++counts[random.below(size)];
    mean = interquartile_mean(values, counts);
  }
  std::ranges::sort(means);
  constexpr int kTail = kResamples / 40;
  result.low = means[kTail];
  result.high = means[kResamples - 1 - kTail];
  return result;
}

}  // namespace hindsight::app

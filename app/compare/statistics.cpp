#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

#include <hindsight/app/compare/statistics.h>

namespace hindsight::app {
namespace {

// Fewer are often all alike, as steps are only as fine as the spacing of validations.
constexpr int kFewestForAnInterval = 5;

// By default Boost works in long double, and its start-up code then aborts under Valgrind.
using StudentsT = boost::math::students_t_distribution<
    double, boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

// Tukey and McLaughlin's: the variance is that of the sample with its outer values pulled in.
double margin_of_trimmed_mean(std::vector<double> sorted, int trimmed) {
  const int size = static_cast<int>(sorted.size());
  const int kept = size - 2 * trimmed;
  std::fill_n(sorted.begin(), trimmed, sorted[trimmed]);
  std::fill_n(sorted.rbegin(), trimmed, sorted[size - 1 - trimmed]);
  const double mean = std::reduce(sorted.begin(), sorted.end()) / size;
  double squares = 0;
  for (const double value : sorted) squares += (value - mean) * (value - mean);
  return quantile(StudentsT(kept - 1), 0.975) * std::sqrt(squares / kept / (kept - 1));
}

}  // namespace

ComparisonFacts::Estimate estimate(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  const int size = static_cast<int>(values.size());
  const int trimmed = size / 4;
  const double mean =
      std::reduce(values.begin() + trimmed, values.end() - trimmed) / (size - 2 * trimmed);
  ComparisonFacts::Estimate result{(values[(size - 1) / 2] + values[size / 2]) / 2, mean};
  if (size < kFewestForAnInterval || mean == kNever || values.front() == values.back()) {
    return result;
  }

  // Steps and seconds are positive and skewed, so the margin is applied as a factor.
  const bool middle_varies = values[trimmed] < values[size - 1 - trimmed];
  const double factor =
      middle_varies ? std::exp(margin_of_trimmed_mean(values, trimmed) / mean) : 1;
  result.low = middle_varies ? mean / factor : values.front();
  result.high = middle_varies ? mean * factor : values.back();
  const auto failed = static_cast<double>(std::ranges::count(values, kNever));
  if (failed > 0 && rate_interval(failed, size).high > 0.25) result.high = kNever;
  return result;
}

}  // namespace hindsight::app

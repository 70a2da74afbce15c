#pragma once

#include <vector>

#include <hindsight/app/report/report.h>

namespace hindsight::app {

// The median, and the mean without the lowest and highest quarter (each rounded down to whole
// values) with its 95% percentile bootstrap interval. Values may be kNever. The same values give
// the same interval in any order; a single value gives none.
ComparisonFacts::Estimate estimate(std::vector<double> values);

}  // namespace hindsight::app

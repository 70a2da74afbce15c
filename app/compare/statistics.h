#pragma once

#include <vector>

#include <hindsight/app/report/report.h>

namespace hindsight::app {

// The median, and the mean without the lowest and highest quarter (each rounded down to whole
// values) with its 95% interval. Values are positive, and may be kNever. There is no interval for
// fewer than five values, for values that are all alike, or for a mean of kNever.
ComparisonFacts::Estimate estimate(std::vector<double> values);

}  // namespace hindsight::app

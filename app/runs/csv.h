#pragma once

#include <span>
#include <string>

#include <hindsight/app/comparison.h>
#include <hindsight/common/training/progress.h>

// In both files a figure that does not apply is an empty cell.
namespace hindsight::app {

// progress.csv: a row for each validation.
std::string progress_csv(std::span<const Progress> history, int levels);

// summary.csv: a row for each arm.
std::string summary_csv(std::span<const ArmResult> results);

}  // namespace hindsight::app

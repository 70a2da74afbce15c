#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <hindsight/app/comparison.h>
#include <hindsight/common/training/evaluation.h>
#include <hindsight/common/training/progress.h>

// Each text is one JSON object and a line end. A figure that is unknown or infinite is null.
namespace hindsight::app {

// What result.json holds. The file exists only while a run stands at the end of its training.
struct RunResult {
  Summary summary;
  bool diverged = false;
  std::vector<ComparisonFacts::Validation> curve;
};

std::string result_json(const RunResult& result);
// Empty if the run in `folder` is not finished.
std::optional<RunResult> read_result(const std::filesystem::path& folder);

std::string plan_json(const ComparisonPlan& plan);
ComparisonPlan read_plan(const std::filesystem::path& folder);

// For --json.
std::string summary_json(const Summary& summary, const std::filesystem::path& folder);
// `skipped` is given for grids.
std::string evaluation_json(const Evaluation& evaluation, std::optional<int> skipped);
std::string comparison_json(const Comparison& comparison, std::span<const ArmResult> results);

}  // namespace hindsight::app

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <hindsight/app/runs/fields.h>
#include <hindsight/app/runs/json.h>
#include <hindsight/app/runs/run_folder.h>
#include <hindsight/common/support/file.h>

namespace hindsight::app {
namespace {

using Json = nlohmann::ordered_json;

// A file's name need not be UTF-8.
std::string text_of(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + "\n";
}

template <class Convert>
auto read_json(const std::filesystem::path& path, const Convert& convert) {
  try {
    return convert(Json::parse(read_file(path)));
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{} is damaged: {}", path.string(), error.what()));
  }
}

template <class Record>
Json from_fields(const Record& record) {
  Json json;
  for_each_field(record,
                 [&json](const char* name, const auto& value) { json[name] = or_nan(value); });
  return json;
}

// Format 1 had fewer fields.
Summary to_summary(const Json& json) {
  Summary summary{.steps = json.at("steps"), .policy_steps = json.at("steps")};
  for_each_field(summary, [&json]<class T>(const char* name, T& value) {
    if (json.value(name, Json()).is_null()) return;
    value = json[name].get<std::conditional_t<std::same_as<T, std::optional<double>>, double, T>>();
  });
  return summary;
}

Json from_arm(const Arm& arm) {
  Json json;
  json["name"] = arm.name;
  json["label"] = arm.label;
  for (const auto& [key, value] : arm.values) json["values"][key] = value;
  return json;
}

Arm to_arm(const Json& json) {
  Arm arm{json.at("name"), json.at("label")};
  for (const auto& item : json.at("values").items())
    arm.values.emplace_back(item.key(), item.value());
  return arm;
}

Json from_estimate(const ComparisonFacts::Estimate& estimate) {
  Json json;
  json["median"] = estimate.median;
  json["iqm"] = estimate.interquartile_mean;
  json["iqm_low"] = estimate.low;
  json["iqm_high"] = estimate.high;
  return json;
}

}  // namespace

std::string result_json(const RunResult& result) {
  Json json = from_fields(result.summary);
  json["diverged"] = result.diverged;
  Json& curve = json["curve"] = Json::array();
  for (const ComparisonFacts::Validation& point : result.curve) {
    curve.push_back({point.steps, point.train_seconds, point.success_rate});
  }
  return text_of(json);
}

std::optional<RunResult> read_result(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder / kResultFile)) return std::nullopt;
  return read_json(folder / kResultFile, [](const Json& json) {
    RunResult result{to_summary(json), json.at("diverged")};
    for (const Json& point : json.at("curve")) {
      result.curve.push_back({point.at(0), point.at(1), point.at(2)});
    }
    return result;
  });
}

std::string plan_json(const ComparisonPlan& plan) {
  Json json;
  json["title"] = plan.title;
  json["first_seed"] = plan.first_seed;
  json["seeds"] = plan.seeds;
  json["job_bytes"] = plan.job_bytes;
  for (const Arm& arm : plan.arms) json["arms"].push_back(from_arm(arm));
  return text_of(json);
}

ComparisonPlan read_plan(const std::filesystem::path& folder) {
  return read_json(folder / kComparisonFile, [](const Json& json) {
    ComparisonPlan plan{json.at("title"), json.at("first_seed"), json.at("seeds"),
                        json.at("job_bytes")};
    for (const Json& arm : json.at("arms")) plan.arms.push_back(to_arm(arm));
    return plan;
  });
}

std::string summary_json(const Summary& summary, const std::filesystem::path& folder) {
  Json json = from_fields(summary);
  json["run"] = folder.string();
  return text_of(json);
}

std::string evaluation_json(const Evaluation& evaluation, std::optional<int> skipped) {
  Json json = from_fields(evaluation);
  if (skipped) json["skipped"] = *skipped;
  return text_of(json);
}

std::string comparison_json(const Comparison& comparison, std::span<const ArmResult> results) {
  Json json;
  json["title"] = comparison.planned().title;
  json["folder"] = comparison.folder().string();
  Json& arms = json["arms"] = Json::array();
  for (const ArmResult& result : results) {
    Json arm = from_arm(result.arm);
    arm["seeds"] = result.seeds;
    arm["solved"] = result.solved;
    arm["steps"] = from_estimate(result.steps);
    arm["seconds"] = from_estimate(result.seconds);
    arm["success_rate"] = result.success_rate;
    arm["failed_seeds"] = result.failed_seeds;
    arm["diverged_seeds"] = result.diverged_seeds;
    arm["unfinished"] = result.unfinished;
    arms.push_back(std::move(arm));
  }
  return text_of(json);
}

}  // namespace hindsight::app

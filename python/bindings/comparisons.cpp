#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <hindsight/app/compare/job_runner.h>
#include <hindsight/app/comparison.h>

#include "bindings.h"
#include "host.h"

namespace hindsight::python {
namespace {

using namespace nb::literals;
using app::Comparison;
using Path = std::filesystem::path;

Comparison plan(const std::string& task, const app::TextOptions& options,
                const std::vector<std::pair<std::string, std::vector<std::string>>>& variations,
                const std::vector<std::string>& baselines, int seeds, const Path& folder,
                nb::object host) {
  app::ComparisonRequest request{app::RunRequest(task, options), {}, baselines, seeds};
  const auto python_host = std::make_shared<PythonHost>(std::move(host));
  request.run.host = python_host;
  for (const auto& [key, values] : variations) request.variations.push_back({key, values});
  Deferred failure;
  Comparison comparison;
  without_gil(failure, [&] { comparison = Comparison::plan(request, folder); });
  python_host->close();
  return comparison;
}

Comparison open(const Path& folder, nb::object host) {
  return Comparison::open(folder, {}, std::make_shared<PythonHost>(std::move(host)));
}

// Gives the fields of the JobTally.
nb::tuple run_jobs(const Comparison& comparison, const std::vector<int>& jobs, int threads,
                   nb::handle on_progress) {
  Deferred failure;
  Signals signals(failure);
  app::JobTally tally;
  without_gil(failure, [&] {
    tally = app::run_jobs(comparison, jobs, threads, [&](const app::JobTally& so_far) {
      return !signals.poll([&] { on_progress(so_far.finished); });
    });
  });
  if (auto* host = dynamic_cast<PythonHost*>(comparison.host())) host->close();
  return nb::make_tuple(tally.finished, tally.taken_by_others, tally.steps);
}

nb::tuple fields_of(const app::ComparisonFacts::Estimate& estimate) {
  return nb::make_tuple(estimate.median, estimate.interquartile_mean, estimate.low, estimate.high);
}

nb::list gather(const Comparison& comparison) {
  std::vector<app::ArmResult> results;
  Deferred failure;
  without_gil(failure, [&] { results = comparison.gather(); });
  nb::list rows;
  for (const app::ArmResult& result : results) {
    nb::dict fields;
    fields["label"] = result.arm.label;
    fields["options"] = result.arm.values;
    fields["seeds"] = result.seeds;
    fields["solved"] = result.solved;
    fields["failed_seeds"] = result.failed_seeds;
    fields["diverged_seeds"] = result.diverged_seeds;
    fields["steps"] = fields_of(result.steps);
    fields["seconds"] = fields_of(result.seconds);
    fields["success_rate"] = result.success_rate;
    rows.append(fields);
  }
  return rows;
}

}  // namespace

void bind_comparisons(nb::module_& module) {
  nb::class_<Comparison>(module, "Comparison")
      .def_static("plan", &plan, "task"_a, "options"_a, "variations"_a, "baselines"_a, "seeds"_a,
                  "folder"_a, "host"_a.none())
      .def_static("open", &open, "folder"_a, "host"_a.none())
      .def("run_jobs", &run_jobs)
      .def_prop_ro("jobs", &Comparison::jobs)
      .def("finished", &Comparison::finished)
      .def("notes", &Comparison::notes)
      .def("warnings", &Comparison::warnings)
      .def("gather", &gather);
}

}  // namespace hindsight::python

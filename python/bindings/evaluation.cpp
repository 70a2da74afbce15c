#include <cstdint>
#include <variant>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <hindsight/app/runs/fields.h>
#include <hindsight/hac/policy.h>
#include <hindsight/hierq/agent.h>

#include "bindings.h"

namespace hindsight::python {
namespace {

// In the world's own numbers.
hac::Numbers unshifted(const Vector& point, const hac::Numbers& origin) {
  hac::Numbers numbers;
  for (const float each : point) numbers.push_back(each + hac::origin_at(origin, numbers.size()));
  return numbers;
}

Evaluation play(hac::Policy policy, const app::AnyTask& task, EvaluationRequest request) {
  int unconnected = 0;
  if (policy.knows_only_a_log()) {
    request.on_trace = [&, &format = policy.format()](const Trace& trace) {
      unconnected += !policy.connects(unshifted(trace.states.front(), format.state_origin),
                                      unshifted(trace.goal, format.goal_origin));
    };
  }
  const Evaluation evaluation = policy.evaluate(std::get<hac::Task>(task), request, /*threads=*/1);
  if (unconnected > 0) {
    const nb::gil_scoped_acquire gil;
    nb::module_::import_("warnings")
        .attr("warn")(nb::str("in {} of {} episodes, the log shows no way to the goal")
                          .format(unconnected, evaluation.episodes()));
  }
  return evaluation;
}

Evaluation play(const hierq::Policy& policy, const app::AnyTask& task,
                const EvaluationRequest& request) {
  return hierq::evaluate(policy, std::get<hierq::Task>(task), request);
}

template <class Policy>
nb::dict evaluate(const Policy& policy, Bridge& bridge, int episodes, std::uint64_t seed) {
  Signals signals(bridge.failure);
  const EvaluationRequest request{
      .episodes = episodes, .seed = seed, .interrupted = [&] { return signals.poll(); }};
  Evaluation evaluation;
  without_gil(bridge.failure, [&] { evaluation = play(policy, bridge.task, request); });
  nb::dict fields;
  app::for_each_field(evaluation,
                      [&](const char* name, const auto& value) { fields[name] = value; });
  return fields;
}

}  // namespace

void bind_evaluation(nb::module_& module) {
  module.def("evaluate", &evaluate<hac::Policy>);
  module.def("evaluate", &evaluate<hierq::Policy>);
  module.def("origin_of", [](const hac::Policy& policy) { return policy.format().state_origin; });
}

}  // namespace hindsight::python

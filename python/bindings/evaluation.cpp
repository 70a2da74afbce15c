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

Evaluation play(hac::Policy policy, const app::AnyTask& task, const EvaluationRequest& request) {
  return policy.evaluate(std::get<hac::Task>(task), request, /*threads=*/1);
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

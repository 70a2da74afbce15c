#include <filesystem>
#include <string>
#include <variant>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>

#include <hindsight/app/runs/run_folder.h>
#include <hindsight/hac/policy.h>
#include <hindsight/hierq/policy.h>

#include "bindings.h"

namespace hindsight::python {
namespace {

std::variant<hac::Policy, hierq::Policy> load_policy(std::filesystem::path path) {
  if (std::filesystem::is_directory(path)) path /= app::kPolicyFile;
  std::string learner;
  Archive::open(path, "policy").text("learner", learner);
  if (learner == "hierq") return hierq::Policy::load(path);
  return hac::Policy::load(path);
}

nb::object subgoal(const hierq::Policy& policy, int level) { return to_python(policy.goal(level)); }

// In the world's own numbers.
nb::object subgoal(const hac::Policy& policy, int level) {
  const std::span<const float> goal = policy.goal(level);
  const hac::Numbers& origin = policy.format().state_origin;
  if (origin.empty()) return to_python(goal);
  hac::Numbers place;
  for (const hac::Coordinate& coordinate : policy.space().levels[level].goal.coordinates) {
    place.push_back(goal[place.size()] + origin[coordinate.index]);
  }
  return to_python(place);
}

template <class Policy, class Point>
nb::class_<Policy> bind_policy(nb::module_& module, const char* name) {
  return nb::class_<Policy>(module, name)
      .def_prop_ro("levels", [](const Policy& policy) { return policy.hierarchy().levels; })
      .def("reset", &Policy::reset)
      .def("copy", [](const Policy& policy) { return policy; })
      .def("goal",
           [](const Policy& policy, int level) {
             check_range("level", level, Range::closed(0, policy.hierarchy().top()));
             return subgoal(policy, level);
           })
      .def("act", [](Policy& policy, nb::handle given_state, nb::handle given_goal) {
        Point state{};
        Point goal{};
        read(given_state, state);
        read(given_goal, goal);
        return to_python(policy.act(state, goal));
      });
}

}  // namespace

void bind_policies(nb::module_& module) {
  bind_policy<hierq::Policy, int>(module, "DiscretePolicy");
  bind_policy<hac::Policy, hac::Numbers>(module, "ContinuousPolicy")
      .def_prop_ro("layout", [](const hac::Policy& policy) { return policy.format().keys; })
      .def_prop_ro("state_size",
                   [](const hac::Policy& policy) { return policy.space().state_size(); });
  module.def("load_policy", &load_policy, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace hindsight::python

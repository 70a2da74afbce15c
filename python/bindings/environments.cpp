#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <hindsight/hac/measure/fingerprint.h>
#include <hindsight/hac/measure/random_steps.h>
#include <hindsight/hac/measure/survey.h>

#include "bindings.h"

namespace hindsight::python {
namespace {

using namespace nb::literals;

// A validation that is given up has played about this many failed episodes. With as many steps
// between validations, they cost no more than training does in a slow environment.
constexpr std::int64_t kEpisodesBetweenValidations = 5;
constexpr int kFewestStepsBetweenValidations = 1000;
// Of many validations with fewer, one passes by luck while the policy is well short of the target.
constexpr int kValidationEpisodes = 300;

// 31 bits, which every environment takes.
std::uint64_t short_seed(std::uint64_t seed) { return seed >> 33; }

// A bridge's ContinuousAdapter. Needs the GIL.
class ContinuousEnvironment final : public hac::GoalEnvironment {
 public:
  explicit ContinuousEnvironment(Bridge& bridge) : bridge_(&bridge) {}

  void reset(std::uint64_t seed, hac::Observation& observation) override {
    take(bridge_->reset(short_seed(seed)), observation);
  }

  void step(const Vector& action, hac::Observation& observation) override {
    take(bridge_->step(to_python(action)), observation);
  }

  std::vector<hac::GoalOracle> oracles() override {
    std::vector<hac::GoalOracle> oracles;
    for (const auto& name :
         nb::cast<std::vector<std::string>>(bridge_->adapter.attr("oracles")())) {
      oracles.push_back({name, call<double>(name, "value"), call<hac::Numbers>(name, "values")});
    }
    return oracles;
  }

  bool step_with_goal(const hac::Numbers& goal, const Vector& action,
                      hac::Observation& observation) override {
    const nb::object report =
        bridge_->adapter.attr("step_with_goal")(to_python(goal), to_python(action));
    if (!report.is_none()) take(report, observation);
    return !report.is_none();
  }

  std::string flag_name() const override {
    const auto key = nb::cast<std::optional<std::string>>(bridge_->adapter.attr("success_key"));
    return fmt::format("info[\"{}\"]", key.value_or("is_success"));
  }

 private:
  // It holds nothing of Python's, so that any thread may copy and call it.
  template <class Result>
  std::function<Result(const hac::Numbers&, const hac::Numbers&)> call(const std::string& oracle,
                                                                       const char* method) const {
    return
        [bridge = bridge_, oracle, method](const hac::Numbers& achieved, const hac::Numbers& goal) {
          const nb::gil_scoped_acquire gil;
          const nb::object function = bridge->adapter.attr("oracle")(oracle).attr(method);
          return nb::cast<Result>(function(to_python(achieved), to_python(goal)));
        };
  }

  static void take(const nb::object& report, hac::Observation& observation) {
    const auto parts = nb::borrow<nb::tuple>(report);
    read(parts[0], observation.state);
    read(parts[1], observation.achieved);
    read(parts[2], observation.goal);
    observation.success = nb::cast<std::optional<bool>>(parts[3]);
    observation.terminated = nb::cast<bool>(parts[4]);
    observation.truncated = nb::cast<bool>(parts[5]);
  }

  Bridge* bridge_;
};

// A bridge's DiscreteAdapter. Needs the GIL.
class DiscreteEnvironment final : public Environment<int> {
 public:
  DiscreteEnvironment(Bridge& bridge, int states) : bridge_(&bridge), space_{states} {}

  void reset(const EpisodeKey& episode, int& state, int& goal) override {
    const nb::object result = bridge_->reset(short_seed(episode.seed));
    state = checked("the environment's observation", result[0]);
    goal = checked("the goal", result[1]);
  }

  Ending step(const int& action, int& state) override {
    const nb::object result = bridge_->step(action);
    state = checked("the environment's observation", result[0]);
    return nb::cast<Ending>(result[1]);
  }

 private:
  int checked(const char* name, nb::handle value) const {
    int state = 0;
    read(value, state);
    space_.check(name, state);
    return state;
  }

  Bridge* bridge_;
  hierq::StateSpace space_;
};

// Takes the GIL for an environment, and keeps its exceptions until the agent can bear them.
template <class Point>
class GuardedEnvironment final : public Environment<Point> {
 public:
  GuardedEnvironment(std::unique_ptr<Environment<Point>> inner, Deferred& failure)
      : inner_(std::move(inner)), failure_(&failure) {}

  void reset(const EpisodeKey& episode, Point& state, Point& goal) override {
    // Between episodes, an exception leaves the agent whole.
    failure_->rethrow();
    const nb::gil_scoped_acquire gil;
    inner_->reset(episode, state, goal);
  }

  // A step that raises ends its episode, and nothing is learned from it.
  Ending step(const Point& action, Point& state) override {
    Ending ending = Ending::kUnstable;
    const nb::gil_scoped_acquire gil;
    failure_->attempt([&] { ending = inner_->step(action, state); });
    return ending;
  }

  bool goes_on() const override { return inner_->goes_on(); }
  bool move_goal(Point& goal) override { return inner_->move_goal(goal); }

 private:
  std::unique_ptr<Environment<Point>> inner_;
  Deferred* failure_;
};

std::unique_ptr<Bridge> bridge_to(nb::handle adapter) {
  auto bridge = std::make_unique<Bridge>();
  bridge->adapter = nb::borrow(adapter);
  bridge->reset = adapter.attr("reset");
  bridge->step = adapter.attr("step");
  return bridge;
}

template <class Point>
void set_terms(TaskOf<Point>& task, nb::handle description, Deferred& failure) {
  task.name = nb::cast<std::string>(description.attr("name"));
  task.repeatable = false;
  task.costly = nb::cast<bool>(description.attr("costly"));
  task.validation_episodes = kValidationEpisodes;
  task.validation_interval =
      std::max<std::int64_t>({task.validation_interval, kFewestStepsBetweenValidations,
                              kEpisodesBetweenValidations * task.step_limit});
  task.make_environment = [make = task.make_environment, &failure] {
    return std::make_unique<GuardedEnvironment<Point>>(make(), failure);
  };
}

std::unique_ptr<Bridge> continuous_bridge(nb::handle adapter, nb::handle description) {
  auto bridge = bridge_to(adapter);
  hac::Task task = read_task(description);
  hac::attach(task, std::make_shared<ContinuousEnvironment>(*bridge),
              read_assumptions(description));
  set_terms(task, description, bridge->failure);
  bridge->task = std::move(task);
  return bridge;
}

std::unique_ptr<Bridge> discrete_bridge(nb::handle adapter, nb::handle description) {
  const auto field = [&](const char* name) { return nb::cast<int>(description.attr(name)); };
  auto bridge = bridge_to(adapter);
  hierq::Task task =
      hierq::discrete_task(field("states"), field("actions"), field("step_limit"),
                           [owner = bridge.get(), states = field("states")] {
                             return std::make_unique<DiscreteEnvironment>(*owner, states);
                           });
  set_terms(task, description, bridge->failure);
  bridge->task = std::move(task);
  return bridge;
}

hac::Fingerprint fingerprint(Bridge& bridge) {
  hac::Fingerprint found;
  if (const auto* table = std::get_if<hierq::Task>(&bridge.task)) {
    found =
        hac::take_fingerprint(*table, [&](Random& random) { return random.below(table->actions); });
  } else {
    const auto& task = std::get<hac::Task>(bridge.task);
    found = hac::take_fingerprint(
        task, [&](Random& random) { return Vector(hac::RandomActions(task, random).next()); });
  }
  bridge.failure.rethrow();
  return found;
}

nb::tuple survey(nb::handle adapter, nb::handle draft, const hac::Numbers& tolerances,
                 nb::handle region) {
  hac::GoalHints hints{tolerances};
  if (!region.is_none()) hints.region = read_projection(nb::tuple(), region).region;
  const auto bridge = bridge_to(adapter);
  const hac::Survey found =
      hac::survey(std::make_shared<ContinuousEnvironment>(*bridge), read_task(draft), hints);
  return nb::make_tuple(describe(found.task), describe(found.assumptions), found.steps,
                        found.notes);
}

}  // namespace

void bind_environments(nb::module_& module) {
  nb::enum_<Ending>(module, "Ending")
      .value("NONE", Ending::kNone)
      .value("SUCCESS", Ending::kSuccess)
      .value("TIME_LIMIT", Ending::kTimeLimit)
      .value("TERMINATED", Ending::kTerminated)
      .value("UNSTABLE", Ending::kUnstable);

  nb::class_<Bridge>(module, "Bridge")
      .def_static("continuous", &continuous_bridge)
      .def_static("discrete", &discrete_bridge)
      .def("fingerprint",
           [](Bridge& bridge) {
             const hac::Fingerprint found = fingerprint(bridge);
             return std::pair(found.numbers, found.steps);
           })
      .def("matches", [](Bridge& bridge, const hac::Numbers& stored) {
        return fingerprint(bridge).matches({stored});
      });

  module.def("survey", &survey, "adapter"_a, "draft"_a, "tolerances"_a, "region"_a.none());
}

}  // namespace hindsight::python

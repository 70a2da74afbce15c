#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <variant>

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <hindsight/app/plan/run_plan.h>

#include "bindings.h"

namespace hindsight::python {
namespace {

// A validation that is given up has played about this many failed episodes. With as many steps
// between validations, they cost no more than training does in a slow environment.
constexpr std::int64_t kEpisodesBetweenValidations = 5;
constexpr int kFewestStepsBetweenValidations = 1000;
// Of many validations with fewer, one passes by luck while the policy is well short of the target.
constexpr int kValidationEpisodes = 300;

void check(const hac::Task& task, const Vector& state) {
  hac::check_point("environment's state", state, task.state_size);
}

void check(const hierq::Task& task, int state) {
  hierq::StateSpace{task.states}.check("the environment's observation", state);
}

void check_goal(const hac::Task& task, const Vector& goal) {
  hac::check_point("goal", goal, task.goal.size());
}

void check_goal(const hierq::Task& task, int goal) {
  hierq::StateSpace{task.states}.check("the goal", goal);
}

// A view of a bridge's one environment.
template <class Task, class Point>
class PythonEnvironment final : public Environment<Point> {
 public:
  explicit PythonEnvironment(Bridge& bridge) : bridge_(&bridge) {}

  void reset(const EpisodeKey& episode, Point& state, Point& goal) override {
    // Between episodes, an exception leaves the agent whole.
    bridge_->failure.rethrow();
    const nb::gil_scoped_acquire gil;
    // 31 bits, which every environment takes.
    const nb::object result = bridge_->reset(episode.seed >> 33);
    read(result[0], state);
    read(result[1], goal);
    check(task(), state);
    check_goal(task(), goal);
  }

  // A step that raises ends its episode, and nothing is learned from it.
  Ending step(const Point& action, Point& state) override {
    Ending ending = Ending::kUnstable;
    const nb::gil_scoped_acquire gil;
    bridge_->failure.attempt([&] {
      const nb::object result = bridge_->step(to_python(action));
      read(result[0], scratch_);
      check(task(), scratch_);
      state = scratch_;
      ending = nb::cast<Ending>(result[1]);
    });
    return ending;
  }

 private:
  const Task& task() const { return std::get<Task>(bridge_->task); }

  Bridge* bridge_;
  Point scratch_{};
};

template <class Point, class Task>
std::unique_ptr<Bridge> make_bridge(nb::handle adapter, nb::handle description, Task task) {
  auto bridge = std::make_unique<Bridge>();
  bridge->reset = adapter.attr("reset");
  bridge->step = adapter.attr("step");
  task.name = nb::cast<std::string>(description.attr("name"));
  task.repeatable = false;
  task.costly = true;
  task.validation_episodes = kValidationEpisodes;
  task.validation_interval =
      std::max<std::int64_t>({task.validation_interval, kFewestStepsBetweenValidations,
                              kEpisodesBetweenValidations * task.step_limit});
  task.make_environment = [owner = bridge.get()] {
    return std::make_unique<PythonEnvironment<Task, Point>>(*owner);
  };
  bridge->task = std::move(task);
  return bridge;
}

// A task of the catalogue, for Python to step.
class World {
 public:
  World(const std::string& name, const app::TextOptions& options)
      : task_(app::RunPlan(app::RunRequest(name, options)).task().task) {
    std::visit([this](const auto& task) { environment_ = task.make_environment(); }, task_);
  }

  nb::dict facts() const {
    nb::dict fields;
    if (const auto* table = std::get_if<hierq::Task>(&task_)) {
      fields["states"] = table->states;
      fields["actions"] = table->actions;
    } else {
      fields = describe(std::get<hac::Task>(task_));
    }
    fields["step_limit"] = std::visit([](const TaskTerms& task) { return task.step_limit; }, task_);
    return fields;
  }

  nb::tuple reset(std::uint64_t seed) {
    return std::visit(
        [&]<class Point>(const Owned<Point>& environment) -> nb::tuple {
          Point goal{};
          environment->reset({seed, 0, /*training=*/false}, std::get<Point>(states_), goal);
          return nb::make_tuple(to_python(std::get<Point>(states_)), to_python(goal));
        },
        environment_);
  }

  nb::tuple step(nb::handle value) {
    return std::visit(
        [&]<class Point>(const Owned<Point>& environment) -> nb::tuple {
          Point action{};
          read(value, action);
          check_action(action);
          const Ending ending = environment->step(action, std::get<Point>(states_));
          return nb::make_tuple(to_python(std::get<Point>(states_)), ending);
        },
        environment_);
  }

 private:
  template <class Point>
  using Owned = std::unique_ptr<Environment<Point>>;

  void check_action(int action) const {
    check_range("action", action, Range::closed(0, std::get<hierq::Task>(task_).actions - 1));
  }

  void check_action(const Vector& action) const {
    const auto size = static_cast<int>(std::get<hac::Task>(task_).action_bounds.size());
    hac::check_point("action", action, size);
  }

  app::AnyTask task_;
  std::variant<Owned<int>, Owned<Vector>> environment_;
  std::pair<int, Vector> states_;  // the one of the task's kind is used
};

// A projection that checks what Python gives it.
class CheckedProjection {
 public:
  CheckedProjection(nb::handle coordinates, nb::handle region, int state_size)
      : projection_(read_projection(coordinates, region)), state_size_(state_size) {
    projection_.validate("projection", state_size, /*needs_tolerance=*/true);
  }

  nb::object achieved(nb::handle state) {
    take("state", state, state_, state_size_);
    goal_.resize(projection_.size());
    projection_.achieved(state_, goal_);
    return to_python(goal_);
  }

  bool reached(nb::handle state, nb::handle goal) {
    take("state", state, state_, state_size_);
    take("goal", goal, goal_, projection_.size());
    return projection_.reached(state_, goal_);
  }

 private:
  static void take(const char* name, nb::handle value, Vector& point, int size) {
    read(value, point);
    hac::check_point(name, point, size);
  }

  hac::Projection projection_;
  int state_size_;
  Vector state_;
  Vector goal_;
};

}  // namespace

void bind_environments(nb::module_& module) {
  nb::enum_<Ending>(module, "Ending")
      .value("NONE", Ending::kNone)
      .value("SUCCESS", Ending::kSuccess)
      .value("TIME_LIMIT", Ending::kTimeLimit)
      .value("TERMINATED", Ending::kTerminated)
      .value("UNSTABLE", Ending::kUnstable);

  nb::class_<Bridge>(module, "Bridge")
      .def_static("continuous",
                  [](nb::handle adapter, nb::handle task) {
                    return make_bridge<Vector>(adapter, task, read_task(task));
                  })
      .def_static("discrete", [](nb::handle adapter, nb::handle task) {
        const auto field = [task](const char* name) { return nb::cast<int>(task.attr(name)); };
        return make_bridge<int>(
            adapter, task,
            hierq::discrete_task(field("states"), field("actions"), field("step_limit"), {}));
      });

  nb::class_<World>(module, "World")
      .def(nb::init<const std::string&, const app::TextOptions&>())
      .def("facts", &World::facts)
      .def("reset", &World::reset)
      .def("step", &World::step);

  nb::class_<CheckedProjection>(module, "Projection")
      .def(nb::init<nb::handle, nb::handle, int>())
      .def("achieved", &CheckedProjection::achieved)
      .def("reached", &CheckedProjection::reached);
}

}  // namespace hindsight::python

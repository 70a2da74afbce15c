#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <hindsight/app/plan/run_plan.h>

#include "bindings.h"

namespace hindsight::python {
namespace {

nb::tuple edges(const app::Rectangle& area) {
  return nb::make_tuple(area.left, area.bottom, area.right, area.top);
}

nb::list edges(const std::vector<app::Rectangle>& areas) {
  nb::list list;
  for (const app::Rectangle& area : areas) list.append(edges(area));
  return list;
}

// A task of the catalogue, for Python to step.
class World {
 public:
  World(const std::string& name, const app::TextOptions& options) {
    const app::RunPlan plan(app::RunRequest(name, options));
    task_ = plan.task().task;
    scene_ = plan.task().scene;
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
    const auto& terms = std::visit(
        [](const TaskTerms& task) -> auto& { return task; }, task_);
    fields["step_limit"] = terms.step_limit;
    fields["costly"] = terms.costly;
    return fields;
  }

  // The map from above, with a state's and a goal's place on it. None for a task without a map.
  nb::object picture(nb::handle state, nb::handle goal) const {
    const auto shapes = app::shapes(scene_);
    if (!shapes) return nb::none();
    const auto place = [this](nb::handle value, const app::WorldScene::Axes& axes) {
      Vector point;
      read(value, point);
      point = app::shown(scene_, point);
      return std::pair(point.at(axes[0]), point.at(axes[1]));
    };
    return nb::make_tuple(edges(shapes->bounds), edges(shapes->walls), edges(shapes->holes),
                          place(state, shapes->state), place(goal, shapes->goal));
  }

  nb::tuple reset(std::uint64_t seed) {
    return std::visit(
        [&]<class Point>(const Owned<Point>& environment) -> nb::tuple {
          Point goal{};
          environment->reset({seed, 0, /*training=*/true}, std::get<Point>(states_), goal);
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
  app::Scene scene_;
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

void bind_worlds(nb::module_& module) {
  nb::class_<World>(module, "World")
      .def(nb::init<const std::string&, const app::TextOptions&>())
      .def("facts", &World::facts)
      .def("picture", &World::picture)
      .def("reset", &World::reset)
      .def("step", &World::step);

  nb::class_<CheckedProjection>(module, "Projection")
      .def(nb::init<nb::handle, nb::handle, int>())
      .def("achieved", &CheckedProjection::achieved)
      .def("reached", &CheckedProjection::reached);
}

}  // namespace hindsight::python

#include <memory>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include <nanobind/stl/vector.h>

#include "bindings.h"

namespace hindsight::python {
namespace {

// Plays in the copy of a vector environment that belongs to its episode's lane.
template <class Point>
class CopyOfLane final : public Environment<Point> {
 public:
  struct Copy {
    decltype(TaskOf<Point>::make_environment) make_environment;
    Deferred* failure;
  };

  // The run hears only of the first copy's failures.
  explicit CopyOfLane(std::vector<Copy> copies) : copies_(std::move(copies)) {}

  void reset(const EpisodeKey& episode, Point& state, Point& goal) override {
    failure().rethrow();
    if (!environment_ || lane_ != episode.lane) {
      lane_ = episode.lane;
      environment_ = copies_.at(lane_).make_environment();
    }
    environment_->reset(episode, state, goal);
  }

  Ending step(const Point& action, Point& state) override {
    if (failure().pending()) return Ending::kUnstable;  // no step may have been taken
    const Ending ending = environment_->step(action, state);
    failure().attempt([this] { copies_[lane_].failure->rethrow(); });
    return ending;
  }

  bool goes_on() const override { return environment_->goes_on(); }
  bool move_goal(Point& goal) override { return environment_->move_goal(goal); }

 private:
  Deferred& failure() { return *copies_.front().failure; }

  std::vector<Copy> copies_;
  int lane_ = 0;
  std::unique_ptr<Environment<Point>> environment_;
};

template <class Task, class Point>
void join(TaskOf<Point>& task, const std::vector<Bridge*>& bridges, nb::handle step_together) {
  std::vector<typename CopyOfLane<Point>::Copy> copies;
  copies.reserve(bridges.size());
  for (Bridge* bridge : bridges) {
    copies.push_back({std::get<Task>(bridge->task).make_environment, &bridge->failure});
  }
  task.copies = static_cast<int>(copies.size());
  task.make_environment = [copies] { return std::make_unique<CopyOfLane<Point>>(copies); };
  task.step_together = [step_together, failure = copies.front().failure](auto actions) {
    if (failure->pending()) return;
    const nb::gil_scoped_acquire gil;
    failure->attempt([&] {
      nb::list given;
      for (const Point* action : actions) given.append(action ? to_python(*action) : nb::none());
      step_together(given);
    });
  };
}

void join_copies(Bridge& first, std::vector<Bridge*> others, nb::handle step_together) {
  others.insert(others.begin(), &first);
  std::visit([&]<class Task>(Task& task) { join<Task>(task, others, step_together); }, first.task);
}

}  // namespace

void bind_copies(nb::module_& module) {
  module.def("join_copies", &join_copies, nb::keep_alive<1, 2>(), nb::keep_alive<1, 3>());
}

}  // namespace hindsight::python

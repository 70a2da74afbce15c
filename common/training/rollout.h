#pragma once

#include <algorithm>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <hindsight/common/hierarchy/goal_stack.h>
#include <hindsight/common/support/parallel.h>
#include <hindsight/common/task/environment.h>

namespace hindsight {

// One environment and its goal stack.
template <GoalSpace Space>
struct Lane {
  using Point = typename Space::Point;

  std::unique_ptr<Environment<Point>> environment;
  GoalStack<Space> stack;
  Random noise;
  Random tests;
  Point state{};
  Point goal{};
  int steps = 0;                       // of this episode
  Ending ending = Ending::kTimeLimit;  // of the last step; a new lane has no episode
  bool touched = false;                // the goal, at any step of this episode
  bool moved = false;                  // in this tick
  bool truncating = false;             // the next step ends the episode, as the step limit does
  std::exception_ptr failure;          // of its environment, in this tick

  bool running() const { return ending == Ending::kNone; }

  void begin(const EpisodeKey& episode) {
    environment->reset(episode, state, goal);
    stack.begin(goal, /*noisy=*/episode.training);
    steps = 0;
    touched = false;
    ending = Ending::kNone;
  }

  // After a step, which is then recorded with the goal that it ended with.
  void follow_goal(const Space& space) {
    if constexpr (std::is_same_v<Point, Vector>) {
      if (!environment->move_goal(goal)) return;
      space.check_goal(goal);
      stack.move_goal(goal);
    }
  }
};

// Lanes that move in step, so that each level decides for all of them in one batch.
template <GoalSpace Space>
class Rollout {
 public:
  using Point = typename Space::Point;

  // `workers` must outlive the rollout.
  Rollout(const TaskOf<Point>& task, const Hierarchy& hierarchy, int lanes, Workers& workers)
      : step_limit_(task.step_limit),
        holds_goal_(hierarchy.holds_goal),
        spreads_lanes_(task.costly && task.repeatable),
        workers_(&workers),
        step_together_(task.step_together) {
    for (int index = 0; index < lanes; ++index) {
      lanes_.push_back({task.make_environment(), GoalStack<Space>(hierarchy)});
    }
    decisions_.reserve(lanes);
  }

  // Makes this a training rollout, which explores and tests subgoals.
  void explore(std::uint64_t seed, double test_rate) {
    training_ = true;
    test_rate_ = test_rate;
    for (int index = 0; index < size(); ++index) {
      lanes_[index].noise = Random(seed, Purpose::kExploration, index);
      lanes_[index].tests = Random(seed, Purpose::kSubgoalTests, index);
    }
  }

  int size() const { return static_cast<int>(lanes_.size()); }
  bool any_running() const { return std::ranges::any_of(lanes_, &Lane<Space>::running); }
  Lane<Space>& operator[](int index) { return lanes_[index]; }

  // One primitive step of every running lane. Calls sink(lane, record) for each attempt that
  // finishes, then finished(lane) if the episode is over. An environment that throws ends its
  // episode as unstable, and the tick is completed first, so that all is left fit to be saved.
  // `meanwhile` runs after the choices are made: on another thread, while dear steps are taken.
  template <HierarchicalPolicy Policy, class Sink, class Finished>
  void tick(Policy& policy, Sink&& sink, Finished&& finished,
            const std::function<void()>& meanwhile = {}) {
    for (const Lane<Space>& lane : lanes_) {
      if (lane.running() && lane.steps == 0) check_points(policy.space(), lane);
    }
    descend(policy);
    std::exception_ptr failure = step_during(policy.space(), meanwhile);
    for (int index = 0; index < size(); ++index) {
      Lane<Space>& lane = lanes_[index];
      if (!lane.moved) continue;
      if (lane.failure) failure = std::exchange(lane.failure, nullptr);
      if (lane.ending == Ending::kUnstable) {
        lane.stack.begin(lane.goal, training_);  // drops the open attempts
      } else {
        lane.stack.unwind(policy.space(), lane.state, lane.ending,
                          [&](const Record<Point>& record) { sink(index, record); });
      }
      if (!lane.running()) finished(index);
    }
    if (failure) std::rethrow_exception(failure);
  }

 private:
  // An environment may give any Vector, and nothing further on checks an index or a number.
  static void check_points(const Space& space, const Lane<Space>& lane) {
    if constexpr (std::is_same_v<Point, Vector>) {
      space.check_state(lane.state);
      if (lane.steps == 0) space.check_goal(lane.goal);
    }
  }

  template <HierarchicalPolicy Policy>
  void descend(Policy& policy) {
    for (int level = policy.hierarchy().top(); level >= 0; --level) {
      decisions_.clear();
      for (int index = 0; index < size(); ++index) {
        Lane<Space>& lane = lanes_[index];
        if (!lane.running() || lane.stack.deciding_level() != level) continue;
        const bool test = training_ && level > 0 && lane.tests.chance(test_rate_);
        Decision<Point> decision = lane.stack.open_attempt(lane.state, test);
        if (lane.stack.noisy(level)) decision.noise = &lane.noise;
        if (training_) decision.lane = index;
        decisions_.push_back(decision);
      }
      if (!decisions_.empty()) policy.act(level, std::span<const Decision<Point>>(decisions_));
    }
  }

  // Gives what `meanwhile` threw.
  std::exception_ptr step_during(const Space& space, const std::function<void()>& meanwhile) {
    std::exception_ptr failure;
    if (!meanwhile) {
      step(space);
      return failure;
    }
    const auto guarded = [&] {
      try {
        meanwhile();
      } catch (...) {
        failure = std::current_exception();
      }
    };
    workers_->overlap([&] { step(space); }, guarded);
    return failure;
  }

  void step(const Space& space) {
    const auto step_lane = [this, &space](int index) {
      Lane<Space>& lane = lanes_[index];
      lane.moved = lane.running();
      if (!lane.moved) return;
      try {
        lane.ending = lane.environment->step(lane.stack.action(), lane.state);
        if (lane.ending != Ending::kUnstable) {
          check_points(space, lane);
          lane.follow_goal(space);
        }
      } catch (...) {
        lane.failure = std::current_exception();
        lane.ending = Ending::kUnstable;
      }
      const bool last = ++lane.steps == step_limit_ || lane.truncating;
      if (lane.ending == Ending::kSuccess) {
        lane.touched = true;
        if (holds_goal_ && !last && lane.environment->goes_on()) lane.ending = Ending::kNone;
      }
      if (last && lane.running()) lane.ending = Ending::kTimeLimit;
    };
    if (step_together_) announce_actions();
    if (spreads_lanes_) {
      workers_->for_each(size(), step_lane);
    } else {
      for (int index = 0; index < size(); ++index) step_lane(index);
    }
  }

  void announce_actions() {
    actions_.clear();
    for (const Lane<Space>& lane : lanes_) {
      actions_.push_back(lane.running() ? &lane.stack.action() : nullptr);
    }
    step_together_(actions_);
  }

  int step_limit_;
  bool holds_goal_;
  bool spreads_lanes_;  // over threads
  Workers* workers_;
  decltype(TaskOf<Point>::step_together) step_together_;
  bool training_ = false;
  double test_rate_ = 0;
  std::vector<Lane<Space>> lanes_;
  std::vector<Decision<Point>> decisions_;
  std::vector<const Point*> actions_;
};

}  // namespace hindsight

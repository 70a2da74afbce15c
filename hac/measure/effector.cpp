#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <Eigen/Cholesky>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/measure/effector.h>
#include <hindsight/hac/measure/response.h>

namespace hindsight::hac {
namespace {

using Indices = std::vector<int>;

constexpr int kMostDimensions = 3;
constexpr float kLeastMove = 0.02F;  // of an object, in tolerances
constexpr float kMediansOfNoise = 6;
constexpr int kNearestNumbers = 6;
constexpr int kMostCandidates = 6;
constexpr int kTouchesNeeded = 4;
constexpr int kMissesAllowed = 2;
constexpr float kLeastEvidence = 0.85F;
constexpr int kLongestApproach = 300;
constexpr int kStepsWithoutGain = 16;  // after which an approach is given up
constexpr float kGain = 0.95F;
constexpr float kToolShare = 0.15F;  // of the strongest action's effect on the effector

// Tells an object's moves from the jitter of a simulator or the noise of a sensor.
class Motion {
 public:
  Motion(const Projection& object, std::span<const Step> steps) : object_(&object) {
    for (const Coordinate& each : object.coordinates) {
      least_.push_back(std::max(kLeastMove * each.tolerance, noise_in(each, steps)));
    }
  }

  bool operator()(const Step& step) const {
    for (int i = 0; i < object_->size(); ++i) {
      if (std::abs(change(object_->coordinates[i], step)) > least_[i]) return true;
    }
    return false;
  }

 private:
  static float change(const Coordinate& coordinate, const Step& step) {
    return coordinate.difference(coordinate.of(step.next_state), coordinate.of(step.state));
  }

  // Noise turns back in two steps out of three, and what follows held actions hardly ever does.
  static float noise_in(const Coordinate& coordinate, std::span<const Step> steps) {
    Vector sizes;
    std::size_t turns = 0;
    float last = 0;
    for (const Step& step : steps) {
      const float now = change(coordinate, step);
      turns += now * std::exchange(last, now) < 0 ? 1 : 0;
      sizes.push_back(std::abs(now));
    }
    if (2 * turns < steps.size()) return 0;
    std::ranges::sort(sizes);
    return kMediansOfNoise * sizes[sizes.size() / 2];
  }

  const Projection* object_;
  Vector least_;
};

Eigen::VectorXf way_to_object(const Task& task, const Indices& effector, const Vector& state) {
  Eigen::VectorXf way(effector.size());
  for (int i = 0; i < way.size(); ++i)
    way[i] = task.goal.coordinates[i].of(state) - state[effector[i]];
  return way;
}

// Groups of numbers that follow the actions and lie near the object. Those that are evenly spaced
// in the state, as people write them, come first.
std::vector<Indices> candidates(const Task& task, const Response& response, int axes) {
  const auto distance = [&](int index, int axis) {
    const int object = task.goal.coordinates[axis].index;
    return (response.states.row(index) - response.states.row(object)).squaredNorm();
  };
  std::vector<std::tuple<bool, float, Indices>> groups(1);  // uneven, distance, indices
  for (int axis = 0; axis < axes; ++axis) {
    Indices nearest(task.state_size);
    std::iota(nearest.begin(), nearest.end(), 0);
    std::erase_if(nearest, [&](int index) {
      return !response.follows_actions(index) || distance(index, axis) == 0 ||
             std::ranges::count(task.goal.coordinates, index, &Coordinate::index) > 0;
    });
    std::ranges::stable_sort(nearest, {}, [&](int index) { return distance(index, axis); });
    nearest.resize(std::min<std::size_t>(nearest.size(), kNearestNumbers));

    for (const auto& [uneven, sum, group] : std::exchange(groups, {})) {
      for (const int index : nearest) {
        if (std::ranges::count(group, index) > 0) continue;
        const bool even = axis == 0 || (index > group.back() &&
                                        (axis == 1 || index - group[1] == group[1] - group[0]));
        groups.emplace_back(uneven || !even, sum + distance(index, axis), group);
        std::get<Indices>(groups.back()).push_back(index);
      }
    }
  }
  std::sort(groups.begin(), groups.end());
  std::vector<Indices> ranked;
  for (const auto& group : groups) {
    // Each of its numbers must be able to move on its own.
    const Eigen::MatrixXf gains =
        response.gains(std::get<Indices>(group), Eigen::all).rowwise().normalized();
    const Eigen::MatrixXf products = gains.lazyProduct(gains.transpose());
    if (products.ldlt().vectorD().minCoeff() > 0.02F) ranked.push_back(std::get<Indices>(group));
  }
  return ranked;
}

// Tries out candidates, by steering them at the object with the fitted response.
class Search {
 public:
  Search(const Task& task, const Response& response, RandomSteps& seen, std::uint64_t seed)
      : task_(&task),
        response_(&response),
        environment_(task.make_environment()),
        random_(seed, Purpose::kProbe, 3),
        taken_(&seen.taken),
        moved_(task.goal, seen.steps) {
    take_note(seen.steps);
  }

  // A wrong group may bump into the object too, but is not near it whenever that starts to move.
  std::optional<Indices> find(std::vector<Indices> groups) {
    for (int tried = 0; tried < kMostCandidates && !groups.empty(); ++tried) {
      const auto best = likeliest(groups);
      if (!mostly_touches(*best)) {
        groups.erase(best);
      } else if (likeliest(groups) == best && evidence(*best) > kLeastEvidence) {
        return *best;
      }
    }
    return std::nullopt;
  }

  bool mostly_touches(const Indices& effector) {
    int misses = 0;
    for (int touches = 0; touches < kTouchesNeeded && misses <= kMissesAllowed;) {
      ++(approach(effector) ? touches : misses);
    }
    return misses <= kMissesAllowed;
  }

  // The usual distance at which the object starts to move.
  std::optional<float> contact(const Indices& effector) const {
    if (touching_.empty()) return std::nullopt;
    return distances(effector, touching_)[touching_.size() / 2];
  }

 private:
  // The first among equals.
  std::vector<Indices>::iterator likeliest(std::vector<Indices>& groups) const {
    Vector scores(groups.size());
    std::ranges::transform(groups, scores.begin(),
                           [this](const Indices& each) { return evidence(each); });
    return groups.begin() + (std::ranges::max_element(scores) - scores.begin());
  }

  // The chance that the group is nearer to the object as that starts to move than while it rests.
  float evidence(const Indices& group) const {
    if (touching_.empty() || resting_.empty()) return 0;
    const Vector apart = distances(group, resting_);
    float further = 0;
    for (const float distance : distances(group, touching_)) {
      further += apart.end() - std::ranges::upper_bound(apart, distance);
    }
    return further / (apart.size() * touching_.size());
  }

  // In rising order.
  Vector distances(const Indices& group, const std::vector<Vector>& states) const {
    Vector result(states.size());
    std::ranges::transform(states, result.begin(), [&](const Vector& state) {
      return way_to_object(*task_, group, state).norm();
    });
    std::ranges::sort(result);
    return result;
  }

  // An object that moves in an episode's first step is only settling.
  void take_note(std::span<const Step> steps) {
    const Vector* at_rest = nullptr;
    for (const Step& step : steps) {
      const bool moved = moved_(step);
      if (moved && at_rest != nullptr && *at_rest == step.state)
        touching_.push_back(step.next_state);
      if (!moved) resting_.push_back(step.next_state);
      at_rest = moved ? nullptr : &step.next_state;
    }
  }

  bool approach(const Indices& effector) {
    const std::size_t touches = touching_.size();
    Step step;
    Vector goal;
    environment_->reset({random_.bits(), 0, /*training=*/true}, step.next_state, goal);
    check_point("environment's state", step.next_state, task_->state_size);
    std::vector<Step> steps;
    float nearest = std::numeric_limits<float>::max();
    int patience = kStepsWithoutGain;
    bool rested = false;
    while (std::ssize(steps) < std::min(kLongestApproach, task_->step_limit) && patience-- > 0) {
      step.state = step.next_state;
      ++*taken_;
      // It waits until it has seen the object at rest.
      const Ending ending = environment_->step(
          rested ? toward_object(effector, step.state) : idle(), step.next_state);
      if (ending == Ending::kUnstable) break;
      check_point("environment's state", step.next_state, task_->state_size);
      steps.push_back(step);
      const bool goes_on =
          ending == Ending::kNone || (ending == Ending::kSuccess && environment_->goes_on());
      if (!goes_on || (moved_(step) && rested)) break;
      rested = !moved_(step);
      const float distance = way_to_object(*task_, effector, step.next_state).norm();
      if (distance >= kGain * nearest) continue;
      nearest = distance;
      patience = kStepsWithoutGain;
    }
    take_note(steps);
    return touching_.size() > touches;
  }

  Vector idle() const {
    Vector action;
    for (const Interval& bounds : task_->action_bounds) action.push_back(bounds.centre());
    return action;
  }

  // The least action that would cover the way in one step, cut down to the action's bounds. Some
  // objects move only when they are gripped, so an effector that has arrived fumbles at random.
  Vector toward_object(const Indices& effector, const Vector& state) {
    const Eigen::MatrixXf gains = response_->gains(effector, Eigen::all);
    const Eigen::MatrixXf products = gains.lazyProduct(gains.transpose());
    const Eigen::VectorXf pull = products.ldlt().solve(way_to_object(*task_, effector, state));
    Eigen::VectorXf output = gains.transpose().lazyProduct(pull);
    const float steps_away = output.lpNorm<Eigen::Infinity>();
    if (steps_away > 1) output /= steps_away;
    for (float& part : output) part += steps_away > 1 ? 0 : random_.uniform(-1, 1);
    Vector action(output.size());
    for (int i = 0; i < output.size(); ++i) {
      const Interval& bounds = task_->action_bounds[i];
      action[i] =
          std::clamp(bounds.centre() + bounds.radius() * output[i], bounds.low, bounds.high);
    }
    return action;
  }

  const Task* task_;
  const Response* response_;
  std::unique_ptr<Environment<Vector>> environment_;
  Random random_;
  std::int64_t* taken_;
  Motion moved_;
  std::vector<Vector> touching_;  // states in which the object had just started to move
  std::vector<Vector> resting_;
};

void describe_effector(Task& task, const Response& response, const RandomSteps& seen) {
  Task::Handling& handling = task.handling;
  handling.speed = 0;
  for (const int index : task.effector) {
    handling.speed = std::max(handling.speed, seen.usual_top_speed({.index = index}));
  }
  if (handling.speed <= std::numeric_limits<float>::epsilon()) {
    throw InputError("the numbers that effector names did not move under random actions");
  }
  // A linear fit says nothing of a body that goes wherever it happens to face.
  if (std::ranges::none_of(task.effector,
                           [&](int index) { return response.follows_actions(index); }))
    return;
  const Eigen::VectorXf effects = response.gains(task.effector, Eigen::all).colwise().norm();
  for (int action = 0; action < effects.size(); ++action) {
    if (effects[action] < kToolShare * effects.maxCoeff()) handling.tool_actions.push_back(action);
  }
  for (int index = 0; index < task.state_size; ++index) {
    if (!response.follows_actions(index) && std::ranges::count(task.effector, index) == 0) {
      handling.still.push_back(index);
    }
  }
}

// The goal's first numbers that may be a place; angles, say, may follow them.
int place_axes(const Projection& goal) {
  const auto end = std::ranges::find_if(
      goal.coordinates, [](const Coordinate& each) { return each.wraps() || each.ignored(); });
  return std::min<int>(end - goal.coordinates.begin(), kMostDimensions);
}

}  // namespace

void measure_handling(Task& task, RandomSteps& seen, std::uint64_t seed) {
  const Motion moved(task.goal, seen.steps);
  // A walker with no gait yet gets nowhere either, but it is no object.
  task.handling = {.object_lies_still = !task.heading.known() &&
                                        3 * std::ranges::count_if(seen.steps, std::cref(moved)) <
                                            std::ssize(seen.steps)};
  const bool given = !task.effector.empty();
  if (given && task.discrete_actions) throw InputError("effector needs continuous actions");
  const int axes = task.discrete_actions ? 0 : place_axes(task.goal);
  if (!given && !(task.may_move_object && task.handling.object_lies_still && axes > 0)) return;

  const Response response = measure_response(task, seed, seen.taken);
  Search search(task, response, seen, seed);
  if (given) search.mostly_touches(task.effector);
  // An effector may keep to the plane, though the object's place has a height too.
  for (int size = axes; task.effector.empty() && size >= std::min(axes, 2); --size) {
    task.effector = search.find(candidates(task, response, size)).value_or(Indices());
  }
  if (task.effector.empty()) return;
  task.handling.contact =
      search.contact(task.effector).value_or(task.goal.coordinates.front().tolerance);
  describe_effector(task, response, seen);
}

}  // namespace hindsight::hac

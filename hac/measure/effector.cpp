#include <algorithm>
#include <cmath>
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
constexpr float kLeastMove = 0.02F;  // of an object, in tolerances; less is a simulator's jitter
constexpr int kSettlingSteps = 2;    // in which an object may still drop onto its table
constexpr int kNearestNumbers = 6;
constexpr int kMostCandidates = 8;
constexpr int kTouchesNeeded = 3;
constexpr int kMissesAllowed = 2;
constexpr int kLongestApproach = 60;
constexpr float kToolShare = 0.15F;  // of the strongest action's effect on the effector

bool object_moved(const Projection& object, const Vector& before, const Vector& after) {
  return std::ranges::any_of(object.coordinates, [&](const Coordinate& each) {
    return std::abs(each.difference(each.of(after), each.of(before))) > kLeastMove * each.tolerance;
  });
}

Eigen::VectorXf way_to_object(const Task& task, const Indices& effector, const Vector& state) {
  Eigen::VectorXf way(effector.size());
  for (int i = 0; i < way.size(); ++i)
    way[i] = task.goal.coordinates[i].of(state) - state[effector[i]];
  return way;
}

// Groups of numbers that follow the actions and lie near the object. Those that are evenly spaced
// in the state, as people write them, come first.
std::vector<Indices> candidates(const Task& task, const Response& response) {
  const auto distance = [&](int index, int axis) {
    const int object = task.goal.coordinates[axis].index;
    return (response.states.row(index) - response.states.row(object)).squaredNorm();
  };
  std::vector<std::tuple<bool, float, Indices>> groups(1);  // uneven, distance, indices
  for (int axis = 0; axis < task.goal.size(); ++axis) {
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
  ranked.resize(std::min<std::size_t>(ranked.size(), kMostCandidates));
  return ranked;
}

// Tries out a candidate, by steering it at the object with the fitted response.
class Approaches {
 public:
  Approaches(const Task& task, const Response& response, std::uint64_t seed, std::int64_t& taken)
      : task_(&task),
        response_(&response),
        environment_(task.make_environment()),
        random_(seed, Purpose::kProbe, 3),
        taken_(&taken) {}

  // The usual distance at which the object starts to move, if it mostly does.
  std::optional<float> contact(const Indices& effector) {
    Vector distances;
    for (int misses = 0; std::ssize(distances) < kTouchesNeeded;) {
      if (const auto distance = approach(effector)) {
        distances.push_back(*distance);
      } else if (++misses > kMissesAllowed) {
        return std::nullopt;
      }
    }
    std::ranges::sort(distances);
    return distances[kTouchesNeeded / 2];
  }

 private:
  std::optional<float> approach(const Indices& effector) {
    const Eigen::MatrixXf gains = response_->gains(effector, Eigen::all);
    const Eigen::MatrixXf products = gains.lazyProduct(gains.transpose());
    Vector state, goal, action(gains.cols());
    environment_->reset({random_.bits(), 0, /*training=*/true}, state, goal);
    check_point("environment's state", state, task_->state_size);
    const float first_distance = way_to_object(*task_, effector, state).norm();
    for (int step = 0; step < std::min(kLongestApproach, task_->step_limit); ++step) {
      const Eigen::VectorXf pull = products.ldlt().solve(way_to_object(*task_, effector, state));
      Eigen::VectorXf output = gains.transpose().lazyProduct(pull);
      output /= std::max(output.lpNorm<Eigen::Infinity>(), 1.0F);
      for (int i = 0; i < output.size(); ++i) {
        const Interval& bounds = task_->action_bounds[i];
        action[i] =
            std::clamp(bounds.centre() + bounds.radius() * output[i], bounds.low, bounds.high);
      }
      const Vector before = state;
      ++*taken_;
      const Ending ending = environment_->step(action, state);
      if (ending == Ending::kUnstable) break;
      check_point("environment's state", state, task_->state_size);
      const float distance = way_to_object(*task_, effector, state).norm();
      if (step >= kSettlingSteps && object_moved(task_->goal, before, state)) {
        return distance < first_distance ? std::optional(distance) : std::nullopt;
      }
      if (ending != Ending::kNone && !(ending == Ending::kSuccess && environment_->goes_on()))
        break;
    }
    return std::nullopt;
  }

  const Task* task_;
  const Response* response_;
  std::unique_ptr<Environment<Vector>> environment_;
  Random random_;
  std::int64_t* taken_;
};

void describe_effector(Task& task, const Response& response, const RandomSteps& seen) {
  Task::Handling& handling = task.handling;
  handling.speed = 0;
  for (const int index : task.effector) {
    handling.speed = std::max(handling.speed, seen.usual_top_speed({.index = index}));
  }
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

}  // namespace

void measure_handling(Task& task, RandomSteps& seen, std::uint64_t seed) {
  const auto moved = [&](const Step& step) {
    return object_moved(task.goal, step.state, step.next_state);
  };
  task.handling = {.object_lies_still =
                       3 * std::ranges::count_if(seen.steps, moved) < std::ssize(seen.steps)};
  const bool given = !task.effector.empty();
  if (given && task.discrete_actions) throw InputError("effector needs continuous actions");
  const bool is_place = !task.discrete_actions && task.goal.size() <= kMostDimensions &&
                        std::ranges::none_of(task.goal.coordinates, &Coordinate::wraps);
  if (!given && !(task.may_move_object && task.handling.object_lies_still && is_place)) return;

  const Response response = measure_response(task, seed, seen.taken);
  Approaches approaches(task, response, seed, seen.taken);
  for (const Indices& effector :
       given ? std::vector<Indices>{task.effector} : candidates(task, response)) {
    const std::optional<float> contact = approaches.contact(effector);
    if (!contact && !given) continue;
    task.effector = effector;
    task.handling.contact = contact.value_or(task.goal.coordinates.front().tolerance);
    return describe_effector(task, response, seen);
  }
}

}  // namespace hindsight::hac

#include <algorithm>
#include <vector>

#include <Eigen/Cholesky>

#include <hindsight/hac/measure/object/response.h>
#include <hindsight/hac/measure/random_steps.h>

namespace hindsight::hac {
namespace {

constexpr int kStepsPerUnknown = 24;
constexpr int kEpisodeSteps = 16;
constexpr float kRidge = 1e-6F;

// What a least-squares fit of `values` on the columns of `causes` leaves unexplained.
double fit(const Eigen::MatrixXd& causes, const Eigen::VectorXd& values, Eigen::VectorXd& weights) {
  Eigen::MatrixXd products = causes.transpose().lazyProduct(causes);
  products.diagonal() = products.diagonal().array() * (1 + kRidge) + 1e-30;
  weights = products.ldlt().solve(causes.transpose().lazyProduct(values));
  return (values - causes.lazyProduct(weights)).squaredNorm();
}

// An arm may lurch in an episode's first steps, whatever is done. Changes are clipped to this, so
// that a few of those do not outweigh the rest.
double usual_limit(const Eigen::VectorXd& changes) {
  Eigen::VectorXd sizes = changes.cwiseAbs();
  std::sort(sizes.begin(), sizes.end());
  return sizes[sizes.size() * 4 / 5];
}

}  // namespace

Response measure_response(const Task& task, std::uint64_t seed, std::int64_t& taken) {
  const auto actions = static_cast<int>(task.action_bounds.size());
  const int count = kStepsPerUnknown * (actions + 2);
  Response response{.gains = Eigen::MatrixXf(task.state_size, actions),
                    .explained = Eigen::VectorXf(task.state_size),
                    .states = Eigen::MatrixXf(task.state_size, count)};
  Eigen::MatrixXd causes = Eigen::MatrixXd::Ones(count, actions + 2);  // 1, last change, actions
  Eigen::MatrixXd changes = Eigen::MatrixXd::Zero(count, task.state_size);
  Eigen::MatrixXd last_changes = changes;

  const auto environment = task.make_environment();
  Random random(seed, Purpose::kProbe, 2);
  Vector state, goal, action(actions);
  for (int row = 0, left = 0; row < count; ++row, ++taken) {
    if (left == 0) {
      environment->reset({random.bits(), row, /*training=*/true}, state, goal);
      left = std::min(kEpisodeSteps, task.step_limit);
    } else {
      last_changes.row(row) = changes.row(row - 1);
    }
    check_point("environment's state", state, task.state_size);
    response.states.col(row) = Eigen::VectorXf::Map(state.data(), task.state_size);
    for (int i = 0; i < actions; ++i) {
      causes(row, 2 + i) = random.uniform(-1, 1);
      action[i] =
          task.action_bounds[i].centre() + task.action_bounds[i].radius() * causes(row, 2 + i);
    }
    const Ending ending = environment->step(action, state);
    left = ending == Ending::kNone ? left - 1 : 0;
    if (ending == Ending::kUnstable) continue;
    check_point("environment's state", state, task.state_size);
    for (int i = 0; i < task.state_size; ++i) changes(row, i) = state[i] - response.states(i, row);
  }

  Eigen::VectorXd weights;
  for (int i = 0; i < task.state_size; ++i) {
    const double limit = usual_limit(changes.col(i));
    changes.col(i) = changes.col(i).cwiseMax(-limit).cwiseMin(limit);
    causes.col(1) = last_changes.col(i).cwiseMax(-limit).cwiseMin(limit);
    const double without = fit(causes.leftCols(2), changes.col(i), weights);
    const double with = fit(causes, changes.col(i), weights);
    response.gains.row(i) = weights.tail(actions).cast<float>();
    response.explained[i] = without > 0 ? 1 - with / without : 0;
  }
  return response;
}

}  // namespace hindsight::hac

#pragma once

#include <cstdint>

#include <Eigen/Core>

#include <hindsight/hac/task.h>

namespace hindsight::hac {

// How each of the state's numbers answers the actions near an episode's start: a linear fit of its
// change, beside what its last change explains.
struct Response {
  Eigen::MatrixXf gains;      // (state, actions), for actions scaled to [-1, 1]
  Eigen::VectorXf explained;  // the share of the rest of the change that the actions explain
  Eigen::MatrixXf states;     // (state, steps), those that it was fitted on

  bool follows_actions(int index) const { return explained[index] > 0.12F; }
};

// Plays short episodes of quickly changing actions, and adds their steps to `taken`.
Response measure_response(const Task& task, std::uint64_t seed, std::int64_t& taken);

}  // namespace hindsight::hac

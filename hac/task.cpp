#include <cmath>

#include <fmt/format.h>

#include <hindsight/common/options/option.h>
#include <hindsight/common/support/error.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {

void check_point(std::string_view name, std::span<const float> point, int size) {
  if (std::ssize(point) != size) {
    throw InputError(fmt::format("the {} has {} numbers; expected {}", name, point.size(), size));
  }
  for (int i = 0; i < size; ++i) {
    if (std::isfinite(point[i])) continue;
    throw InputError(
        fmt::format("the {} has {} at index {}; it must be finite", name, point[i], i));
  }
}

void Task::validate() const {
  if (!make_environment) throw InputError("the task has no make_environment");
  check_range("step_limit", step_limit, Range::closed(1, kMaxStepLimit));
  check_range("state_size", state_size, Range::closed(1, kMaxPointSize));
  check_range("the number of action_bounds", action_bounds.size(), Range::closed(1, kMaxPointSize));
  for (std::size_t i = 0; i < action_bounds.size(); ++i) {
    const Interval& bounds = action_bounds[i];
    if (bounds.known() && bounds.low < bounds.high) continue;
    throw InputError(fmt::format("action_bounds[{}] is [{}, {}]; expected finite low < high", i,
                                 bounds.low, bounds.high));
  }
  if (!state_bounds.empty() && std::ssize(state_bounds) != state_size) {
    throw InputError(fmt::format("state_bounds has {} intervals; expected {} or none",
                                 state_bounds.size(), state_size));
  }
  heading.validate(state_size);
  goal.validate("goal", state_size, /*needs_tolerance=*/true);
  if (subgoal.size() > 0) subgoal.validate("subgoal", state_size, /*needs_tolerance=*/false);
}

}  // namespace hindsight::hac

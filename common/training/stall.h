#pragma once

#include <algorithm>
#include <vector>

#include <hindsight/common/hierarchy/hierarchy.h>

namespace hindsight {

// Counts the steps since an episode last came to a place in the task's goal space where it had not
// been. It looks only now and then, so that it costs little and sees through small circles.
template <GoalSpace Space>
class Stall {
 public:
  using Point = typename Space::Point;

  Stall() = default;
  explicit Stall(int step_limit) : stride_(std::max(step_limit / kLooks, kShortestStride)) {}

  void observe(const Space& space, int top, int steps, const Point& state, const Point& goal) {
    if (steps % stride_ != 0) return;
    const auto at = [&](const Point& place) { return space.reached(top, state, place); };
    if (!at(goal) && std::ranges::any_of(places_, at)) {
      longest_ = std::max(longest_, steps_ += stride_);
      return;
    }
    space.achieved(top, state, places_.emplace_back(goal));
    steps_ = 0;
  }

  int longest() const { return longest_; }

  // Whether it has stalled for an eighth of the step limit, and for far longer than episodes that
  // went on to succeed.
  bool stuck(int longest_in_a_success) const {
    return steps_ >= kLooks / 8 * stride_ && steps_ / 3 > longest_in_a_success;
  }

 private:
  static constexpr int kLooks = 64;
  static constexpr int kShortestStride = 8;

  std::vector<Point> places_;
  int stride_ = kShortestStride;
  int steps_ = 0;
  int longest_ = 0;
};

}  // namespace hindsight

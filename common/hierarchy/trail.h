#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace hindsight {

// The states and actions of an episode so far. Its slots are used again by the next episode, so
// it allocates only when an episode is the longest yet.
template <class Point>
class Trail {
 public:
  void begin(const Point& state) {
    steps_ = 0;
    put(states_, 0, state);
  }

  void add(const Point& action, const Point& next_state) {
    put(actions_, steps_, action);
    put(states_, ++steps_, next_state);
  }

  // Makes the slots of `steps` steps ahead, shaped like the ones in use.
  void reserve(std::size_t steps) {
    if (steps_ == 0 || actions_.size() >= steps) return;
    actions_.resize(steps, Point(actions_.front()));
    states_.resize(steps + 1, Point(states_.front()));
  }

  std::span<const Point> actions() const { return std::span(actions_).first(steps_); }

  // The last `count` states before the present one, oldest first; fewer early in the episode.
  std::span<const Point> window(std::size_t count) const {
    return std::span(states_).first(steps_).last(std::min(count, steps_));
  }

 private:
  static void put(std::vector<Point>& slots, std::size_t index, const Point& point) {
    if (index == slots.size()) slots.emplace_back();
    slots[index] = point;
  }

  std::vector<Point> states_;
  std::vector<Point> actions_;
  std::size_t steps_ = 0;
};

}  // namespace hindsight

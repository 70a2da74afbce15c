#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <hindsight/common/hierarchy/transition.h>
#include <hindsight/common/support/archive.h>
#include <hindsight/common/training/progress.h>

namespace hindsight {

// One level of an agent in training: how it picks actions or subgoals, and how it learns to.
template <class P>
class ChooserOf {
 public:
  using Point = P;

  virtual ~ChooserOf() = default;

  // Fills in each decision's choice, exploring where the decision has noise.
  virtual void act(std::span<const Decision<Point>> decisions) = 0;
  // Each finished attempt of every level, lowest first.
  virtual void record(int /*lane*/, const Record<Point>& /*record*/) {}
  // Above level 0, after each step: the last H^level states, oldest first. From each of them, the
  // step's next state is a hindsight action.
  virtual void record_window(std::span<const Point> /*window*/, const Record<Point>& /*step*/) {}
  virtual void end_episode(int /*lane*/, Ending /*ending*/) {}

  // Adds its figures since the last call.
  virtual void take_progress(LevelProgress& /*progress*/) {}
  // For people: why training on is of no use, and why it has not worked so far. Empty if unknown.
  virtual std::string why_stopped() const { return {}; }
  virtual std::string diagnosis() const { return {}; }
  // All that training on depends on.
  virtual void serialize(const Archive& /*archive*/) {}
};

// A chooser for each level. A learner derives from it, and adds what its levels share.
template <class Chooser>
class StackOf {
 public:
  using Point = typename Chooser::Point;

  StackOf() = default;
  // Choosers refer to their learner's members.
  StackOf(const StackOf&) = delete;
  StackOf& operator=(const StackOf&) = delete;

  const Chooser& top() const { return *choosers_.back(); }

  void act(int level, std::span<const Decision<Point>> batch) { choosers_[level]->act(batch); }
  void record(int lane, const Record<Point>& record) {
    for (const auto& chooser : choosers_) chooser->record(lane, record);
  }
  void record_window(int level, std::span<const Point> window, const Record<Point>& step) {
    choosers_[level]->record_window(window, step);
  }
  void end_episode(int lane, Ending ending) {
    for (const auto& chooser : choosers_) chooser->end_episode(lane, ending);
  }

  // A learner hides these if it has work to do before or after a tick.
  static bool prepare() { return true; }
  static void learn() {}

  void take_progress(int level, LevelProgress& progress) {
    choosers_[level]->take_progress(progress);
  }
  std::string why_stopped() const { return top().why_stopped(); }
  std::string diagnosis() const { return top().diagnosis(); }

 protected:
  std::vector<std::unique_ptr<Chooser>> choosers_;  // from level 0 up
};

}  // namespace hindsight

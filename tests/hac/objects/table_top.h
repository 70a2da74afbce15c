#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include <hindsight/hac/task.h>

namespace hindsight::test {

// A round finger pushes a disc. The state also has the finger's velocity, its way to the disc, and
// the width of a claw that the middle action sets and that touches nothing.
struct TableTop {
  enum Number { kFingerX, kFingerY, kDiscX, kDiscY, kSpeedX, kSpeedY, kWayX, kWayY, kClaw, kCount };

  float unit = 1;
  float inertia = 0;      // the share of its velocity that the finger keeps
  float contact = 0.25F;  // 0 lets the finger pass through
  float start = 0.8F;     // of the finger, from the disc
  float noise = 0;        // on the disc's place, as it is observed
  bool needs_claw = false;
  std::array<int, kCount> index = {0, 1, 2, 3, 4, 5, 6, 7, 8};  // of each Number in the state

  hac::Task task() const;
};

class TableTopEnvironment final : public Environment<Vector> {
 public:
  static constexpr float kTolerance = 0.15F;

  explicit TableTopEnvironment(const TableTop& table) : table_(table) {}

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    Random& random = random_ = Random(episode.seed);
    const double angle = random.uniform(0, 6.28);
    for (const int axis : {0, 1}) {
      disc_[axis] = random.uniform(-0.5, 0.5);
      goal_[axis] = random.uniform(-0.8, 0.8);
      finger_[axis] = disc_[axis] + table_.start * (axis == 0 ? std::cos(angle) : std::sin(angle));
    }
    speed_ = {};
    goal = {table_.unit * goal_[0], table_.unit * goal_[1]};
    observe(0, state);
  }

  Ending step(const Vector& action, Vector& state) override {
    for (const int axis : {0, 1}) {
      speed_[axis] += (1 - table_.inertia) * (0.08F * action[axis == 0 ? 0 : 2] - speed_[axis]);
      finger_[axis] = std::clamp(finger_[axis] + speed_[axis], -2.5F * table_.start - 1,
                                 2.5F * table_.start + 1);
    }
    const bool grips = !table_.needs_claw || action[1] > 0.5F;
    const float gap = std::hypot(disc_[0] - finger_[0], disc_[1] - finger_[1]);
    for (int axis = 0; axis < 2 && gap < table_.contact && grips; ++axis) {
      disc_[axis] = finger_[axis] + (disc_[axis] - finger_[axis]) * table_.contact / gap;
    }
    observe(action[1], state);
    const bool there = std::hypot(disc_[0] - goal_[0], disc_[1] - goal_[1]) <= kTolerance;
    return there ? Ending::kSuccess : Ending::kNone;
  }

 private:
  void observe(float claw, Vector& state) {
    const std::array numbers = {finger_[0],
                                finger_[1],
                                disc_[0],
                                disc_[1],
                                speed_[0],
                                speed_[1],
                                disc_[0] - finger_[0],
                                disc_[1] - finger_[1],
                                claw};
    state.resize(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i)
      state[table_.index[i]] = table_.unit * numbers[i];
    for (const int disc : {TableTop::kDiscX, TableTop::kDiscY}) {
      state[table_.index[disc]] += table_.unit * table_.noise * random_.normal();
    }
  }

  TableTop table_;
  Random random_;
  std::array<float, 2> finger_{}, disc_{}, speed_{}, goal_{};
};

inline hac::Task TableTop::task() const {
  const float tolerance = unit * TableTopEnvironment::kTolerance;
  hac::Task task{.state_size = kCount,
                 .action_bounds = {{-1, 1}, {-1, 1}, {-1, 1}},
                 .goal = {{{.index = index[kDiscX], .tolerance = tolerance},
                           {.index = index[kDiscY], .tolerance = tolerance}},
                          hac::Projection::Region::kBall}};
  task.step_limit = 120;
  task.make_environment = [table = *this] { return std::make_unique<TableTopEnvironment>(table); };
  return task;
}

}  // namespace hindsight::test

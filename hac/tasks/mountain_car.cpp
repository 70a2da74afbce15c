#include <algorithm>
#include <cmath>
#include <memory>

#include <hindsight/hac/tasks/mountain_car.h>

namespace hindsight::hac {
namespace {

constexpr float kLeftEnd = -1.2F;
constexpr float kRightEnd = 0.6F;
constexpr float kFlag = 0.45F;
constexpr float kTopSpeed = 0.07F;
constexpr float kPower = 0.0015F;
constexpr float kGravity = 0.0025F;

// Success is at or past the flag and not rolling back: within the track's limits, a box.
constexpr Interval kGoalPosition{kFlag, kRightEnd};
constexpr Interval kGoalVelocity{0, kTopSpeed};

class MountainCar final : public Environment<Vector> {
 public:
  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    position_ = static_cast<float>(Random(episode.seed).uniform(-0.6, -0.4));
    velocity_ = 0;
    state.assign({position_, velocity_});
    goal.assign({kGoalPosition.centre(), kGoalVelocity.centre()});
  }

  Ending step(const Vector& action, Vector& state) override {
    velocity_ += std::clamp(action[0], -1.0F, 1.0F) * kPower - kGravity * std::cos(3 * position_);
    velocity_ = std::clamp(velocity_, -kTopSpeed, kTopSpeed);
    position_ = std::clamp(position_ + velocity_, kLeftEnd, kRightEnd);
    if (position_ == kLeftEnd && velocity_ < 0) velocity_ = 0;
    state.assign({position_, velocity_});
    return position_ >= kFlag && velocity_ >= 0 ? Ending::kSuccess : Ending::kNone;
  }

 private:
  float position_ = 0;
  float velocity_ = 0;
};

}  // namespace

Task mountain_car() {
  Task task;
  task.name = "mountain-car";
  task.step_limit = 999;
  task.max_steps = 200'000;
  task.make_environment = [] { return std::make_unique<MountainCar>(); };
  task.state_size = 2;
  task.action_bounds = {{-1, 1}};
  task.state_bounds = {{kLeftEnd, kRightEnd}, {-kTopSpeed, kTopSpeed}};
  task.goal.coordinates = {{.index = 0,
                            .tolerance = kGoalPosition.radius(),
                            .bounds = task.state_bounds[0],
                            .speed = kTopSpeed},
                           {.index = 1,
                            .tolerance = kGoalVelocity.radius(),
                            .bounds = task.state_bounds[1],
                            .speed = kPower + kGravity}};
  return task;
}

}  // namespace hindsight::hac

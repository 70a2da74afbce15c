#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/mujoco/simulation.h>

namespace hindsight::hac::mujoco {
namespace {

constexpr int kMostDraws = 10'000;

class Simulation final : public Environment<Vector> {
 public:
  explicit Simulation(std::shared_ptr<const Blueprint> blueprint)
      : blueprint_(std::move(blueprint)),
        model_(blueprint_->model.get()),
        data_(blueprint_->model.make_data()) {}

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    Random random(episode.seed);
    const char* fault = nullptr;
    const auto error = guarded([&] {
      // Also clears the solver's warm start, so that nothing carries over between episodes.
      mujoco_.mj_resetDataKeyframe(model_, data_.get(), blueprint_->keyframe);
      for (int draws = 0; draws < kMostDraws; ++draws) {
        fault = draw(random, episode.training, state);
        if (fault == nullptr) return;
      }
    });
    if (error) throw InputError("MuJoCo cannot start an episode: " + *error);
    if (fault != nullptr) {
      throw InputError(fmt::format("no start and goal in {} draws: {}", kMostDraws, fault));
    }
    goal = goal_;
  }

  Ending step(const Vector& action, Vector& state) override {
    for (int i = 0; i < model_->nu; ++i) {
      const mjtNum* range = model_->actuator_ctrlrange + 2 * i;
      data_->ctrl[i] = std::clamp<mjtNum>(action[i], range[0], range[1]);
    }
    const auto error = guarded([this] {
      for (int i = 0; i < blueprint_->steps_per_action && !warned(); ++i) {
        mujoco_.mj_step(model_, data_.get());
      }
      // After a step, derived positions are still those from before it.
      if (blueprint_->reads_derived) mujoco_.mj_kinematics(model_, data_.get());
    });
    if (error || warned() || !bounded()) return Ending::kUnstable;
    observe(state);
    if (blueprint_->goal.reached(state, goal_)) return Ending::kSuccess;
    return holds(blueprint_->alive) ? Ending::kNone : Ending::kTerminated;
  }

 private:
  using Rules = std::vector<Blueprint::Rule>;

  // Draws a start and a goal. Returns what is wrong with them, or null.
  const char* draw(Random& random, bool training, Vector& state) {
    for (const auto& rule : blueprint_->start) rule.quantity.in(*data_) = rule.values.draw(random);
    const Rules& rules = training ? blueprint_->training_goal : blueprint_->test_goal;
    goal_.clear();
    for (const auto& rule : rules) goal_.push_back(rule.values.draw(random));
    if (!goal_allowed(rules)) return "the goal breaks [goal_requires]";

    if (blueprint_->reads_derived) mujoco_.mj_kinematics(model_, data_.get());
    observe(state);
    if (!holds(blueprint_->alive)) return "the start breaks [alive]";
    if (blueprint_->goal.reached(state, goal_)) return "the start is already within the goal";
    if (distance(state) < blueprint_->min_distance) return "they are nearer than min_distance";
    if (clearance(state) < blueprint_->effector_clearance) {
      return "the effector is nearer to the object than effector_clearance";
    }
    return nullptr;
  }

  // Poses the model at the goal for a moment.
  bool goal_allowed(const Rules& rules) {
    if (blueprint_->goal_requires.empty()) return true;
    pose_.assign(goal_.begin(), goal_.end());
    const auto exchange_pose = [&] {
      for (std::size_t i = 0; i < rules.size(); ++i) {
        std::swap(rules[i].quantity.in(*data_), pose_[i]);
      }
    };
    exchange_pose();
    mujoco_.mj_kinematics(model_, data_.get());
    const bool allowed = holds(blueprint_->goal_requires);
    exchange_pose();
    return allowed;
  }

  // Over the goal's locations if it has any, else over all its coordinates.
  double distance(const Vector& state) const {
    const std::vector<Coordinate>& coordinates = blueprint_->goal.coordinates;
    const bool located = std::ranges::any_of(coordinates, &Coordinate::location);
    double squared = 0;
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
      const double gap = coordinates[i].difference(goal_[i], coordinates[i].of(state));
      if (coordinates[i].location == located) squared += gap * gap;
    }
    return std::sqrt(squared);
  }

  double clearance(const Vector& state) const {
    double squared = 0;
    for (std::size_t i = 0; i < blueprint_->effector.size(); ++i) {
      const double gap = state[blueprint_->effector[i]] - blueprint_->goal.coordinates[i].of(state);
      squared += gap * gap;
    }
    return std::sqrt(squared);
  }

  void observe(Vector& state) const {
    using Form = Blueprint::Reading::Form;
    state.clear();
    for (const auto& [quantity, form] : blueprint_->state) {
      const mjtNum value = quantity.in(*data_);
      state.push_back(form == Form::kPlain    ? value
                      : form == Form::kCosine ? std::cos(value)
                                              : std::sin(value));
    }
  }

  bool holds(const Rules& rules) const {
    return std::ranges::all_of(rules, [this](const Blueprint::Rule& rule) {
      return rule.values.contains(rule.quantity.in(*data_));
    });
  }

  // Each of MuJoCo's warnings means that it gave up on part of the physics.
  bool warned() const {
    return std::ranges::any_of(data_->warning,
                               [](const mjWarningStat& warning) { return warning.number > 0; });
  }

  // MuJoCo makes this check only at the start of its next step.
  bool bounded() const {
    return std::ranges::all_of(blueprint_->state, [this](const Blueprint::Reading& reading) {
      return std::abs(reading.quantity.in(*data_)) <= mjMAXVAL;
    });
  }

  const Library& mujoco_ = library();
  std::shared_ptr<const Blueprint> blueprint_;
  const mjModel* model_;
  Data data_;
  Vector goal_;
  std::vector<mjtNum> pose_;
};

}  // namespace

std::unique_ptr<Environment<Vector>> make_simulation(std::shared_ptr<const Blueprint> blueprint) {
  return std::make_unique<Simulation>(std::move(blueprint));
}

}  // namespace hindsight::hac::mujoco

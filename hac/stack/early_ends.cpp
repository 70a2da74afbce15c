#include <utility>

#include <hindsight/hac/stack/early_ends.h>

namespace hindsight::hac {
namespace {

constexpr float kOnItsSide = 0.5F;

class EndingEarly final : public Environment<Vector> {
 public:
  EndingEarly(std::unique_ptr<Environment<Vector>> inner, EarlyEnds rules)
      : inner_(std::move(inner)), rules_(std::move(rules)), anchor_(rules_.place.size()) {}

  void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
    inner_->reset(episode, state, goal);
    training_ = episode.training;
    state_size_ = state.size();
    steps_here_ = 0;
  }

  Ending step(const Vector& action, Vector& state) override {
    const Ending ending = inner_->step(action, state);
    // The rollout refuses a state of the wrong size.
    if (!training_ || ending != Ending::kNone || state.size() != state_size_) return ending;
    if (has_fallen(state)) return Ending::kTerminated;
    if (steps_here_ == 0 || !rules_.place.reached(state, anchor_)) {
      rules_.place.achieved(state, anchor_);
      steps_here_ = 0;
    }
    return ++steps_here_ == rules_.patience ? Ending::kTimeLimit : Ending::kNone;
  }

  bool goes_on() const override { return inner_->goes_on(); }
  bool move_goal(Vector& goal) override { return inner_->move_goal(goal); }
  std::optional<double> shortest_steps() const override { return inner_->shortest_steps(); }

 private:
  bool has_fallen(const Vector& state) const {
    return rules_.walker.known() && rules_.walker.squared_tilt(state) > kOnItsSide;
  }

  std::unique_ptr<Environment<Vector>> inner_;
  EarlyEnds rules_;
  Vector anchor_;
  bool training_ = false;
  std::size_t state_size_ = 0;
  int steps_here_ = 0;
};

}  // namespace

Task EarlyEnds::applied_to(Task task) const {
  if (!walker.known() && patience == 0) return task;
  task.make_environment = [make = task.make_environment, rules = *this] {
    return std::make_unique<EndingEarly>(make(), rules);
  };
  return task;
}

}  // namespace hindsight::hac

#include <utility>

#include <hindsight/hierq/learner.h>

namespace hindsight::hierq {

Learner::Learner(Workers& workers, int states, int actions, int step_limit, const Options& options,
                 const Settings& settings)
    : space_{states},
      hierarchy_{options.levels, *options.horizon, *options.horizon},
      rules_(options.rules()),
      settings_(settings),
      experience_{Moves(states, actions),
                  std::vector(options.levels - 1, Subgoals(states, *settings.subgoals_kept))},
      explorer_(experience_.moves, step_limit),
      values_(settings.replay ? replayed_values(experience_, settings, hierarchy_, workers)
                              : online_values(experience_, settings, rules_)),
      random_(options.seed, Purpose::kReplay),
      curious_(*options.lanes, 1) {}

void Learner::act(int level, std::span<const Decision<int>> decisions) {
  for (const Decision<int>& decision : decisions) {
    const int state = *decision.state;
    const int goal = *decision.goal;
    space_.check("state", state);
    space_.check("goal", goal);
    *decision.choice = decision.lane == Decision<int>::kNotTraining
                           ? or_default(values_->choose(level, state, goal, nullptr), level, goal)
                           : choose_in_training(level, decision);
  }
}

int Learner::choose_in_training(int level, const Decision<int>& decision) {
  Random* noise = decision.noise;
  if (noise != nullptr) {
    const bool explores = settings_.seek_novelty ? level == 0 && (curious_[decision.lane] != 0 ||
                                                                  explorer_.on_frontier())
                                                 : noise->chance(settings_.epsilon);
    if (explores) return explore(level, *decision.state, *decision.goal, *noise);
  }
  const int best = values_->choose(level, *decision.state, *decision.goal, noise);
  // While the goal has no value all choices tie, so exploring among them is no noise.
  return best != kNone ? best : explore(level, *decision.state, *decision.goal, random_);
}

int Learner::explore(int level, int state, int goal, Random& random) {
  if (settings_.seek_novelty) return level == 0 ? explorer_.choose(state, random) : goal;
  if (level == 0) return random.below(experience_.moves.actions());
  // Subgoals never achieved are masked, unless proposing them is the only way to find any.
  const std::span<const Subgoals::Entry> known = experience_.subgoals(level).from(state);
  if (known.empty() || !rules_.hindsight_actions) return random.below(space_.states);
  return known[random.below(static_cast<int>(known.size()))].subgoal;
}

void Learner::record(int /*lane*/, const Record<int>& record) {
  if (record.level == 0) {
    space_.check("state", record.next_state);
    experience_.moves.add(record);
    values_->on_step(record);
    return;
  }
  // With hindsight actions, this attempt's has come in a window.
  if (!rules_.hindsight_actions && !record.terminated()) {
    int action = 0;
    hindsight_action(space_, record, rules_, action);
    add_subgoal(record.level, record.state, action, record.next_state, record.steps == 1);
  }
  if (penalized(record, rules_)) {
    experience_.subgoals(record.level)
        .penalize(record.state, record.proposed, learning_rate(settings_, experience_.moves));
  }
  values_->on_attempt(record);
}

void Learner::record_window(int level, std::span<const int> window, const Record<int>& step) {
  // A subgoal that ends the episode has the lowest value, like one that was never achieved.
  if (!rules_.hindsight_actions || step.terminated()) return;
  for (const int state : window) {
    add_subgoal(level, state, step.next_state, step.next_state, state == step.state);
  }
}

void Learner::add_subgoal(int level, int state, int subgoal, int lands, bool one_step) {
  const Subgoals::Entry* entry = experience_.subgoals(level).add(
      state, subgoal, lands, one_step, learning_rate(settings_, experience_.moves));
  if (entry != nullptr) values_->on_hindsight_action(level, state, *entry);
}

void Learner::end_episode(int lane, const Trail<int>& /*trail*/, Ending /*ending*/) {
  // A replay gains nothing from a second try of a move that has one result.
  const bool tries_help = experience_.moves.stochastic() || !settings_.replay;
  curious_[lane] = tries_help && random_.chance(settings_.epsilon);
}

float Learner::value(int level, int state, int goal) {
  check_range("level", level, Range::closed(0, hierarchy_.top()));
  space_.check("state", state);
  space_.check("goal", goal);
  return q_value(valuation(level), values_->worth(level, state, goal));
}

float Learner::value(const Vector& state, const Vector& goal) {
  const auto number = [&](const char* name, const Vector& point) {
    check_range(name, point.size() == 1 ? point[0] : kUnknown, Range::closed(0, space_.states - 1));
    return static_cast<int>(point[0]);
  };
  return value(hierarchy_.top(), number("state", state), number("goal", goal));
}

Policy Learner::policy() const {
  std::vector<Valuation> valuations;
  std::vector<std::shared_ptr<Choices>> levels;
  for (int level = 0; level < hierarchy_.levels; ++level) {
    valuations.push_back(valuation(level));
    levels.push_back(values_->choices(level));
  }
  return {space_.states, experience_.moves.actions(), hierarchy_, std::move(valuations),
          std::move(levels)};
}

void Learner::serialize(const Archive& archive) {
  experience_.moves.serialize(archive.group("moves"));
  for (int level = 1; level < hierarchy_.levels; ++level) {
    experience_.subgoals(level).serialize(archive.group("subgoals", level));
  }
  explorer_.serialize(archive.group("explorer"));
  values_->serialize(archive.group("values"));
  archive.value("random", random_);
  archive.array("curious", std::span(curious_));
}

}  // namespace hindsight::hierq

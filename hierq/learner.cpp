#include <utility>

#include <hindsight/hierq/dense/explorer.h>
#include <hindsight/hierq/learner.h>

namespace hindsight::hierq {
namespace {

// A level that follows its values, and explores where they know no way.
class TableChooser : public ChooserOf<int> {
 public:
  TableChooser(Tables& tables, int level) : tables_(tables), level_(level) {}

  void act(std::span<const Decision<int>> decisions) final {
    for (const Decision<int>& decision : decisions) {
      tables_.space.check("state", *decision.state);
      tables_.space.check("goal", *decision.goal);
      *decision.choice = choose(*decision.state, *decision.goal, decision.lane, decision.noise);
    }
  }

  void take_progress(LevelProgress& progress) final {
    tables_.values->take_progress(level_, progress);
  }
  std::string why_stopped() const final { return tables_.values->why_stopped(); }

 protected:
  // With seek_novelty: whether to explore although the values may know a way.
  virtual bool is_curious(int /*lane*/) const { return false; }
  virtual int explore(int state, int goal, Random& random) = 0;

  Tables& tables_;
  int level_;

 private:
  int choose(int state, int goal, int lane, Random* noise) {
    const Settings& settings = tables_.settings;
    if (noise && (settings.seek_novelty ? is_curious(lane) : noise->chance(settings.epsilon))) {
      return explore(state, goal, *noise);
    }
    const int best = tables_.values->choose(level_, state, goal, noise);
    if (lane == Decision<int>::kNotTraining) return or_default(best, level_, goal);
    // While the goal has no value all choices tie, so exploring among them is no noise.
    return best != kNone ? best : explore(state, goal, tables_.random);
  }
};

class ActionChooser final : public TableChooser {
 public:
  ActionChooser(Tables& tables, int step_limit, int lanes)
      : TableChooser(tables, 0), explorer_(moves(), step_limit), curious_(lanes, 1) {}

  void record(int /*lane*/, const Record<int>& record) override {
    if (record.level != 0) return;
    tables_.space.check("state", record.next_state);
    moves().add(record);
    tables_.values->on_step(record);
  }

  void end_episode(int lane, Ending /*ending*/) override {
    // A replay gains nothing from a second try of a move that has one result.
    const bool tries_help = moves().stochastic() || !tables_.settings.replay;
    curious_[lane] = tries_help && tables_.random.chance(tables_.settings.epsilon);
  }

  void serialize(const Archive& archive) override {
    moves().serialize(archive.group("moves"));
    explorer_.serialize(archive.group("explorer"));
    archive.array("curious", std::span(curious_));
  }

 private:
  Moves& moves() { return tables_.experience.moves; }

  bool is_curious(int lane) const override {
    return curious_[lane] != 0 || explorer_.on_frontier();
  }

  int explore(int state, int /*goal*/, Random& random) override {
    if (tables_.settings.seek_novelty) return explorer_.choose(state, random);
    return random.below(moves().actions());
  }

  Explorer explorer_;
  std::vector<std::uint8_t> curious_;  // whether each lane's episode is one that explores
};

class SubgoalChooser final : public TableChooser {
 public:
  SubgoalChooser(Tables& tables, int level)
      : TableChooser(tables, level), subgoals_(tables.experience.subgoals(level)) {}

  void record(int /*lane*/, const Record<int>& record) override {
    if (record.level != level_) return;
    // With hindsight actions, this attempt's has come in a window.
    if (!tables_.rules.hindsight_actions && !record.terminated()) {
      add(record.state, record.proposed, record.next_state, record.steps == 1);
    }
    if (penalized(record, tables_.rules)) subgoals_.penalize(record.state, record.proposed, rate());
    tables_.values->on_attempt(record);
  }

  void record_window(std::span<const int> window, const Record<int>& step) override {
    // A subgoal that ends the episode has the lowest value, like one that was never achieved.
    if (!tables_.rules.hindsight_actions || step.terminated()) return;
    for (const int state : window) {
      add(state, step.next_state, step.next_state, state == step.state);
    }
  }

  void serialize(const Archive& archive) override {
    subgoals_.serialize(archive.group("subgoals", level_));
  }

 private:
  float rate() const { return learning_rate(tables_.settings, tables_.experience.moves); }

  void add(int state, int subgoal, int lands, bool one_step) {
    const Subgoals::Entry* entry = subgoals_.add(state, subgoal, lands, one_step, rate());
    if (entry != nullptr) tables_.values->on_hindsight_action(level_, state, *entry);
  }

  int explore(int state, int goal, Random& random) override {
    if (tables_.settings.seek_novelty) return goal;
    // Subgoals never achieved are masked, unless proposing them is the only way to find any.
    const std::span<const Subgoals::Entry> known = subgoals_.from(state);
    if (known.empty() || !tables_.rules.hindsight_actions) {
      return random.below(tables_.space.states);
    }
    return known[random.below(static_cast<int>(known.size()))].subgoal;
  }

  Subgoals& subgoals_;
};

}  // namespace

Learner::Learner(Workers& workers, int states, int actions, int step_limit, const Options& options,
                 const Settings& settings)
    : hierarchy_{options.levels, *options.horizon, *options.horizon},
      tables_{.space = {states},
              .rules = options.rules(),
              .settings = settings,
              .experience = {Moves(states, actions),
                             std::vector(options.levels - 1,
                                         Subgoals(states, *settings.subgoals_kept))},
              .random = Random(options.seed, Purpose::kReplay)} {
  tables_.values = settings.replay
                       ? replayed_values(tables_.experience, settings, hierarchy_, workers)
                       : online_values(tables_.experience, settings, tables_.rules);
  choosers_.push_back(std::make_unique<ActionChooser>(tables_, step_limit, *options.lanes));
  for (int level = 1; level < options.levels; ++level) {
    choosers_.push_back(std::make_unique<SubgoalChooser>(tables_, level));
  }
}

float Learner::value(int level, int state, int goal) {
  check_range("level", level, Range::closed(0, hierarchy_.top()));
  space().check("state", state);
  space().check("goal", goal);
  return q_value(valuation(level), tables_.values->worth(level, state, goal));
}

float Learner::value(const Vector& state, const Vector& goal) {
  const auto number = [&](const char* name, const Vector& point) {
    check_range(name, point.size() == 1 ? point[0] : kUnknown,
                Range::closed(0, space().states - 1));
    return static_cast<int>(point[0]);
  };
  return value(hierarchy_.top(), number("state", state), number("goal", goal));
}

Policy Learner::policy() const {
  std::vector<Valuation> valuations;
  std::vector<std::shared_ptr<Choices>> levels;
  for (int level = 0; level < hierarchy_.levels; ++level) {
    valuations.push_back(valuation(level));
    levels.push_back(tables_.values->choices(level));
  }
  return {space().states, actions(), hierarchy_, std::move(valuations), std::move(levels)};
}

void Learner::serialize(const Archive& archive) {
  for (const auto& chooser : choosers_) chooser->serialize(archive);
  tables_.values->serialize(archive.group("values"));
  archive.value("random", tables_.random);
}

}  // namespace hindsight::hierq

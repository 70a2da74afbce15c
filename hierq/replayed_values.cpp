#include <optional>
#include <utility>
#include <vector>

#include <hindsight/hierq/sweep.h>
#include <hindsight/hierq/values.h>

namespace hindsight::hierq {
namespace {

// A replay starts from the pessimistic values each time and keeps only the choices that they lead
// to. So no table of states² values is ever held, and nothing stale survives a penalty.
class ReplayedValues final : public Values {
 public:
  ReplayedValues(Experience& experience, const Settings& settings, const Hierarchy& hierarchy,
                 Workers& workers)
      : experience_(experience),
        settings_(settings),
        hierarchy_(hierarchy),
        workers_(workers),
        states_(experience.moves.states()),
        schedule_{.due = *settings.replay_interval, .next_look = *settings.replay_interval},
        levels_(hierarchy.levels) {
    for (Level& level : levels_) {
      level.choices = std::make_shared<Choices>(states_);
      level.probe_worths.resize(states_);
    }
  }

  void on_step(const Record<int>& step) override {
    ++schedule_.steps;
    if (schedule_.probe == kNone && step.next_state != step.state && !step.terminated()) {
      schedule_.probe = step.next_state;
    }
  }

  void on_tick() override {
    Schedule& now = schedule_;
    if (now.steps < now.next_look) return;
    // With the last moves about to be tried, a replay would give a policy that passes most tests
    // but lacks a few corners. It waits for them, though not for ever.
    if (now.steps < 3 * now.due && experience_.moves.nearly_explored()) {
      now.next_look = now.steps + 1 + now.due / 32;
      return;
    }
    replay();
    now.due = now.next_look = now.steps + std::max(*settings_.replay_interval, now.steps / 4);
  }

  int choose(int level, int state, int goal, Random* /*ties*/) const override {
    return levels_[level].choices->at(state, goal);
  }

  float worth(int level, int state, int goal) override {
    if (!asked_ || asked_->level != level || asked_->goal != goal ||
        asked_->steps != schedule_.steps) {
      asked_ = {level, goal, schedule_.steps, Sweeper(states_)};
      asked_->sweeper.solve(backups(level), Predecessors(experience_.moves), std::span(&goal, 1),
                            depth(level));
    }
    return asked_->sweeper.worths(state)[0];
  }

  std::shared_ptr<Choices> choices(int level) const override { return levels_[level].choices; }

  void take_progress(int level, LevelProgress& progress) override {
    const LevelProgress& last = levels_[level].progress;
    progress.lowest_q = last.lowest_q;
    progress.highest_q = last.highest_q;
    progress.critic_loss = last.critic_loss;
  }

  void serialize(const Archive& archive) override {
    archive.value("schedule", schedule_);
    for (int level = 0; level < hierarchy_.levels; ++level) {
      const Archive group = archive.group("level", level);
      Level& stored = levels_[level];
      // A policy may share the old choices.
      if (archive.loading()) stored.choices = std::make_shared<Choices>(states_);
      stored.choices->serialize(group, level == 0 ? experience_.moves.actions() : states_);
      group.array("probe_worths", std::span(stored.probe_worths));
      group.value("progress", stored.progress);
    }
    asked_.reset();
  }

 private:
  // Batches that are solved side by side. More would only cost memory.
  static constexpr int kMostSweepers = 16;

  struct Schedule {
    std::int64_t steps = 0;
    std::int64_t due = 0;
    std::int64_t next_look = 0;
    std::int64_t probe = kNone;  // the goal whose values stand for all in the progress report
  };

  struct Level {
    std::shared_ptr<Choices> choices;
    std::vector<float> probe_worths;
    LevelProgress progress;
  };

  struct Asked {
    int level;
    int goal;
    std::int64_t steps;
    Sweeper sweeper;
  };

  Backups backups(int level) const {
    const Valuation valuation = valuation_of(settings_, level);
    return level == 0 ? Backups::of_moves(experience_.moves, valuation)
                      : Backups::of_subgoals(experience_.subgoals(level), states_, valuation);
  }

  // A lower level is only given goals within its H attempts. Slips may carry it farther off.
  int depth(int level) const {
    if (level == hierarchy_.top()) return states_;
    double reach = std::pow(hierarchy_.horizon, level + 1);
    if (experience_.moves.stochastic()) reach = 2 * reach + 16;
    return static_cast<int>(std::min<double>(reach, states_));
  }

  // From level 0 up, since each level prices the subgoals of the next.
  void replay() {
    const Predecessors predecessors(experience_.moves);
    const std::vector<int> goals = predecessors.clustered_goals();
    const int batches = (static_cast<int>(goals.size()) + kGoalsAtOnce - 1) / kGoalsAtOnce;
    const auto batch = [&](int index) {
      const std::span rest = std::span(goals).subspan(index * kGoalsAtOnce);
      return rest.first(std::min<std::size_t>(rest.size(), kGoalsAtOnce));
    };
    // Small tasks are done before another thread could wake.
    const int width = states_ < 500 ? 1 : std::min(workers_.threads(), kMostSweepers);
    while (std::ssize(sweepers_) < width) sweepers_.emplace_back(states_);

    for (int level = 0; level < hierarchy_.levels; ++level) {
      const Backups rules = backups(level);
      const int reach = depth(level);
      levels_[level].choices = std::make_shared<Choices>(states_, goals);
      const Askers askers = askers_of(level);
      for (int first = 0; first < batches; first += width) {
        const int count = std::min(width, batches - first);
        workers_.for_each(count, [&](int index) {
          sweepers_[index].solve(rules, predecessors, batch(first + index), reach);
        });
        for (int index = 0; index < count; ++index) {
          keep(level, (first + index) * kGoalsAtOnce, batch(first + index), sweepers_[index],
               askers);
        }
      }
    }
  }

  // For each goal of a level, the subgoals of the level above that take their price from it.
  using Askers = std::vector<std::vector<std::pair<int, Subgoals::Entry*>>>;

  Askers askers_of(int level) {
    Askers askers(states_);
    for (int state = 0; level < hierarchy_.top() && state < states_; ++state) {
      for (Subgoals::Entry& entry : experience_.subgoals(level + 1).from(state)) {
        askers[entry.lands].emplace_back(state, &entry);
      }
    }
    return askers;
  }

  void keep(int level, int position, std::span<const int> goals, const Sweeper& sweeper,
            const Askers& askers) {
    for (const int state : sweeper.states()) {
      levels_[level].choices->append(state, position,
                                     std::span(sweeper.choices(state)).first(goals.size()));
    }
    for (std::size_t index = 0; index < goals.size(); ++index) {
      for (const auto& [state, entry] : askers[goals[index]]) {
        entry->price = sweeper.worths(state)[index];
      }
      if (goals[index] == schedule_.probe) report(level, sweeper, index);
    }
  }

  // The loss is the mean squared correction that this replay made to the last one's values.
  void report(int level, const Sweeper& sweeper, std::size_t probe) {
    const Valuation valuation = valuation_of(settings_, level);
    LevelProgress progress{.lowest_q = 0, .highest_q = valuation.lowest, .critic_loss = 0};
    int valued = 0;
    for (int state = 0; state < states_; ++state) {
      const float worth = sweeper.worths(state)[probe];
      const float before = std::exchange(levels_[level].probe_worths[state], worth);
      if (worth == 0 || state == schedule_.probe) continue;
      const double q = q_value(valuation, worth);
      progress.lowest_q = std::min(progress.lowest_q, q);
      progress.highest_q = std::max(progress.highest_q, q);
      progress.critic_loss += (q - q_value(valuation, before)) * (q - q_value(valuation, before));
      ++valued;
    }
    progress.critic_loss /= std::max(valued, 1);
    levels_[level].progress = valued > 0 ? progress : LevelProgress{};
  }

  Experience& experience_;
  Settings settings_;
  Hierarchy hierarchy_;
  Workers& workers_;
  int states_;
  Schedule schedule_;
  std::vector<Level> levels_;
  std::vector<Sweeper> sweepers_;
  std::optional<Asked> asked_;  // the last goal of worth()
};

}  // namespace

std::unique_ptr<Values> replayed_values(Experience& experience, const Settings& settings,
                                        const Hierarchy& hierarchy, Workers& workers) {
  return std::make_unique<ReplayedValues>(experience, settings, hierarchy, workers);
}

}  // namespace hindsight::hierq

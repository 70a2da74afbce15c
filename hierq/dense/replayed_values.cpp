#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <hindsight/hierq/dense/replay.h>
#include <hindsight/hierq/dense/values.h>

namespace hindsight::hierq {
namespace {

// Decides when to replay, and acts on the choices of the last replay.
class ReplayedValues final : public Values {
 public:
  ReplayedValues(Experience& experience, const Settings& settings, const Hierarchy& hierarchy,
                 Workers& workers)
      : experience_(experience),
        settings_(settings),
        hierarchy_(hierarchy),
        workers_(workers),
        states_(experience.moves.states()),
        schedule_{.due = *settings.replay_interval,
                  .latest = kPatience * *settings.replay_interval},
        progress_(hierarchy.levels) {
    for (int level = 0; level < hierarchy.levels; ++level) {
      levels_.push_back({std::make_shared<Choices>(states_), std::vector<float>(states_)});
    }
  }

  void on_step(const Record<int>& step) override {
    ++schedule_.steps;
    asked_.reset();
    if (schedule_.probe == kNone && step.next_state != step.state && !step.terminated()) {
      schedule_.probe = step.next_state;
    }
  }

  // A replay under way is not saved: it depends on experience alone, so it starts again.
  bool prepare() override {
    if (!outgrown_.empty()) return true;  // an episode that cannot pause plays on to its end
    const std::int64_t step = schedule_.steps + 1;
    if (!replay_) {
      if (step < schedule_.due) return true;
      // With the last moves about to be tried, a replay would give a policy that passes most tests
      // but lacks a few corners. It waits for them, though not for ever.
      if (step < schedule_.latest && experience_.moves.nearly_explored()) {
        schedule_.due = step + 1 + step / 32;
        return true;
      }
      replay_.emplace(experience_, settings_, hierarchy_, workers_, schedule_.probe);
    }
    const bool done = replay_->advance();
    if (bytes() > settings_.max_memory * 1e9) {
      outgrown_ = fmt::format(
          "the tables have outgrown max_memory, which is {} GB; resume with a higher one",
          settings_.max_memory);
      replay_.reset();
      return false;
    }
    if (!done) return false;
    for (int level = 0; level < hierarchy_.levels; ++level) {
      progress_[level] = compare(level, replay_->results()[level].probe_worths);
    }
    levels_ = std::move(replay_->results());
    replay_.reset();
    // Where each move has one result and nearly all are known, little is left to change.
    const Moves& moves = experience_.moves;
    const bool settled = !moves.stochastic() && 20 * moves.untried() < states_ * moves.actions();
    schedule_.due = step + std::max(*settings_.replay_interval, settled ? 3 * step : step / 4);
    schedule_.latest = settled ? schedule_.due : kPatience * schedule_.due;
    return true;
  }

  std::string why_stopped() const override { return outgrown_; }

  int choose(int level, int state, int goal, Random* /*ties*/) const override {
    return levels_[level].choices->at(state, goal);
  }

  float worth(int level, int state, int goal) override {
    if (!asked_ || asked_->level != level || asked_->goal != goal) {
      const LevelBackups own(experience_, settings_, hierarchy_, level);
      asked_ = {level, goal, Sweeper(states_)};
      asked_->sweeper.solve(own.backups, Predecessors(experience_.moves), std::span(&goal, 1),
                            own.depth);
    }
    return asked_->sweeper.worths(state)[0];
  }

  std::shared_ptr<Choices> choices(int level) const override { return levels_[level].choices; }

  void take_progress(int level, LevelProgress& progress) override {
    progress.lowest_q = progress_[level].lowest_q;
    progress.highest_q = progress_[level].highest_q;
    progress.critic_loss = progress_[level].critic_loss;
  }

  void serialize(const Archive& archive) override {
    if (archive.loading()) {
      replay_.reset();
      asked_.reset();
      outgrown_.clear();
      // A policy may share the old ones.
      for (Replay::Result& level : levels_) level.choices = std::make_shared<Choices>(states_);
    }
    archive.value("schedule", schedule_);
    if (schedule_.steps < 0 || schedule_.steps > kMaxCount ||
        (schedule_.probe != kNone && (schedule_.probe < 0 || schedule_.probe >= states_))) {
      archive.refuse("its schedule does not fit the task");
    }
    archive.array("progress", std::span(progress_));
    for (int level = 0; level < hierarchy_.levels; ++level) {
      const Archive group = archive.group("level", level);
      levels_[level].choices->serialize(group, level == 0 ? experience_.moves.actions() : states_);
      group.array("probe_worths", std::span(levels_[level].probe_worths));
    }
  }

 private:
  static constexpr int kPatience = 3;

  struct Schedule {
    std::int64_t steps = 0;
    std::int64_t due = 0;
    std::int64_t latest = 0;     // to which a replay that is due may be put off
    std::int64_t probe = kNone;  // the goal whose values stand for all in the progress report
  };

  struct Asked {
    int level;
    int goal;
    Sweeper sweeper;
  };

  // During a replay. A list that grows may reserve twice its size, and a save makes a copy.
  double bytes() {
    Task sizes;
    sizes.states = states_;
    sizes.actions = experience_.moves.actions();
    double lists = experience_.moves.spread_bytes();
    for (const Replay::Result& level : levels_) lists += level.choices->bytes();
    for (const Replay::Result& level : replay_->results()) lists += level.choices->bytes();
    return estimate_memory(sizes, hierarchy_.levels, settings_) + 3 * lists;
  }

  // The loss is the mean squared correction that a replay makes to the last one's values.
  LevelProgress compare(int level, const std::vector<float>& worths) const {
    const Valuation valuation = valuation_of(settings_, level);
    LevelProgress progress{.lowest_q = 0, .highest_q = valuation.lowest, .critic_loss = 0};
    int valued = 0;
    for (int state = 0; state < states_; ++state) {
      if (worths[state] == 0 || state == schedule_.probe) continue;
      const double q = q_value(valuation, worths[state]);
      const double correction = q - q_value(valuation, levels_[level].probe_worths[state]);
      progress.lowest_q = std::min(progress.lowest_q, q);
      progress.highest_q = std::max(progress.highest_q, q);
      progress.critic_loss += correction * correction;
      ++valued;
    }
    progress.critic_loss /= std::max(valued, 1);
    return valued > 0 ? progress : LevelProgress{};
  }

  Experience& experience_;
  Settings settings_;
  Hierarchy hierarchy_;
  Workers& workers_;
  int states_;
  Schedule schedule_;
  std::vector<Replay::Result> levels_;
  std::vector<LevelProgress> progress_;
  std::optional<Replay> replay_;
  std::string outgrown_;
  std::optional<Asked> asked_;  // the last goal of worth()
};

}  // namespace

std::unique_ptr<Values> replayed_values(Experience& experience, const Settings& settings,
                                        const Hierarchy& hierarchy, Workers& workers) {
  return std::make_unique<ReplayedValues>(experience, settings, hierarchy, workers);
}

}  // namespace hindsight::hierq

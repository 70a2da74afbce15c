#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <hindsight/common/options/option.h>
#include <hindsight/common/support/error.h>
#include <hindsight/hac/measure/goal_test/derivation.h>
#include <hindsight/hac/measure/goal_test/probe.h>
#include <hindsight/hac/measure/survey.h>

namespace hindsight::hac {
namespace {

constexpr int kFirstTrials = 4;
constexpr int kFirstTrialSteps = 8;
constexpr int kLongestUndeclaredEpisode = 5000;
constexpr int kAssumedStepLimit = 1000;
// Random steps, where the goal cannot be placed.
constexpr int kStepsToCheck = 1000;

class Surveyor {
 public:
  Surveyor(GoalEnvironment& environment, Task task)
      : found_{std::move(task)}, trials_(environment, found_.task) {
    found_.assumptions.observation_size = found_.task.state_size;
    found_.task.goes_on.reset();
  }

  Survey run(const GoalHints& hints) {
    if (task().step_limit == 0) find_step_limit();
    for (int i = 0; i < kFirstTrials; ++i) play(kFirstTrialSteps);
    found_.assumptions.flagged = trials_.flagged();
    find_projection();
    find_goal_test(hints);
    find_origins();
    check_starts();
    check_goal_test();
    found_.steps = trials_.steps();
    return std::move(found_);
  }

 private:
  Task& task() { return found_.task; }
  const Trial& play(int steps) { return trials_.play(std::min(steps, task().step_limit)); }
  StepChecker checker() { return {trials_.environment(), task(), found_.assumptions}; }

  template <class Predicate>
  bool in_every_step(const Predicate& holds) const {
    return std::ranges::all_of(trials_.all(), [&](const Trial& trial) {
      return holds(trial.start) && std::ranges::all_of(trial.steps, holds);
    });
  }

  // Episodes are also truncated early, as for leaving an area. The limit is a length that no
  // episode passes, and at which several are truncated.
  void find_step_limit() {
    constexpr int kFewestTrials = 4;
    constexpr int kMostTrials = 24;
    int longest = 0;
    int truncated_there = 0;
    for (int count = 1; count <= kMostTrials; ++count) {
      const Trial& trial = trials_.play(
          kLongestUndeclaredEpisode, count % 2 ? Trials::Actions::kIdle : Trials::Actions::kRandom);
      const auto length = static_cast<int>(trial.steps.size());
      const bool truncated = trial.steps.back().truncated;
      if (length == kLongestUndeclaredEpisode && !truncated) {
        throw InputError(fmt::format(
            "the environment states no time limit, and an episode went on for {} steps; give "
            "step_limit=",
            length));
      }
      if (length > longest) truncated_there = 0;
      longest = std::max(longest, length);
      truncated_there += truncated && length == longest;
      const int enough = longest < kLongestTrial ? 3 : 2;  // long ones hardly agree by chance
      if (count >= kFewestTrials && truncated_there >= enough) break;
    }
    found_.assumptions.ends_by_step_limit = true;
    task().step_limit = truncated_there > 1 ? longest : std::max(2 * longest, kAssumedStepLimit);
    if (truncated_there > 1) return;
    found_.notes.push_back(fmt::format(
        "no time limit was seen, so step_limit {} is assumed, and an episode that passes it is an "
        "error",
        task().step_limit));
  }

  // Where the observation holds the achieved goal, or else after it.
  void find_projection() {
    const int size = task().state_size;
    const int goal_size = trials_.goal_size();
    const bool reported = !trials_.all().front().start.achieved.empty();
    Projection& goal = task().goal;
    if (goal.size() == 0) {
      if (!reported) return;  // only successes can tell
      int first = 0;
      while (first + goal_size <= size && !holds_achieved_goal(first)) ++first;
      found_.assumptions.holds_achieved_goal = first + goal_size <= size;
      goal = projection_at(found_.assumptions.holds_achieved_goal ? first : size, goal_size);
    }
    const auto appended = [size](const Coordinate& each) {
      return std::max(each.index, each.sine_index) >= size;
    };
    if (reported && std::ranges::any_of(goal.coordinates, appended)) {
      task().state_size += goal_size;
      if (std::ssize(task().state_bounds) == size) task().state_bounds.resize(task().state_size);
    }
    goal.validate("projection", task().state_size, /*needs_tolerance=*/false);
  }

  bool holds_achieved_goal(int first) const {
    for (int i = 0; i < trials_.goal_size(); ++i) {
      const auto same = [&](const Observation& seen) {
        return !seen.achieved.empty() && same_number(seen.state[first + i], seen.achieved[i]);
      };
      // A number that stayed at zero could match another by chance.
      const auto zero = [&](const Observation& seen) { return seen.state[first + i] == 0; };
      if (!in_every_step(same) || in_every_step(zero)) return false;
    }
    return true;
  }

  void find_goal_test(const GoalHints& hints) {
    Projection& goal = task().goal;
    if (!hints.tolerances.empty()) {
      if (goal.size() == 0) throw InputError("give the goal's coordinates with its tolerances");
      check_range("the number of tolerances", hints.tolerances.size(),
                  Range::closed(goal.size(), goal.size()));
      for (int i = 0; i < goal.size(); ++i) goal.coordinates[i].tolerance = hints.tolerances[i];
    }
    const auto missing = std::ranges::count_if(
        goal.coordinates, [](const Coordinate& each) { return std::isnan(each.tolerance); });
    if (missing == goal.size()) {
      DerivedTest test = derive_goal_test(trials_, task());
      goal = std::move(test.goal);
      found_.assumptions.criterion = test.criterion;
      task().has_context |= !test.surrounds_goal;  // a table heads for the goal itself
      found_.notes.push_back("goal test from " + test.source);
    } else if (missing == 0) {
      found_.assumptions.strict = trials_.flagged();
    } else {
      throw InputError("give tolerance=: a radius, or one number for each of the goal's");
    }
    goal.region = hints.region.value_or(goal.region);
    goal.validate("projection", task().state_size, /*needs_tolerance=*/true);
  }

  // A float has seven digits, of which at least three must be left to tell states apart.
  void find_origins() {
    constexpr double kMostUnitsFromZero = 1e4;
    Numbers origin(task().state_size);
    for (int i = 0; i < task().state_size; ++i) {
      double low = std::numeric_limits<double>::infinity();
      double high = -low;
      for (const Trial& trial : trials_.all()) {
        for (const Observation& step : trial.steps) {
          low = std::min(low, step[i]);
          high = std::max(high, step[i]);
        }
      }
      double unit = high > low ? std::max(high - low, 1e-3) : 1;
      for (const Projection* projection : {&task().goal, &task().subgoal}) {
        for (const Coordinate& each : projection->coordinates) {
          if (each.index == i) unit = std::fmin(unit, each.tolerance);
          if (each.index == i && each.wraps()) low = high = 0;
        }
      }
      const double centre = (low + high) / 2;
      if (std::abs(centre) < std::max(kMostUnitsFromZero * unit, high - low)) continue;
      origin[i] = centre - std::remainder(centre, std::exp2(std::ilogb(unit)));  // a short number
    }
    task().set_origin(std::move(origin));
  }

  void check_starts() {
    constexpr int kStarts = 30;
    constexpr int kFewestUnsolved = 3;
    StepChecker steps = checker();
    int unsolved = 0;
    for (int count = 0; count < kStarts && unsolved < kFewestUnsolved; ++count) {
      steps.begin(play(0).start);
      unsolved += steps.distance() > 1;
    }
    if (unsolved == kFewestUnsolved) return;
    throw InputError(fmt::format(
        "{} of {} episodes start at their goal, so there is nothing to learn; check the goals and "
        "the tolerance",
        kStarts - unsolved, kStarts));
  }

  // Holds every trial against the assumptions, after making sure that some come near the goal.
  void check_goal_test() {
    std::size_t checked = 0;
    bool came_near = false;
    const auto check_new_trials = [&] {
      for (; checked < trials_.all().size(); ++checked) came_near |= check(trials_.all()[checked]);
    };
    check_new_trials();
    if (!trials_.flagged()) {
      // A success shows whether episodes go on.
      if (!came_near && trials_.can_place_goal(task().goal))
        check(trials_.with_goal_at(trials_.resting_place()));
      return;
    }
    if (trials_.can_place_goal(task().goal)) {
      check(trials_.with_goal_at(trials_.resting_place()));
      constexpr int kWays = 6;
      Random random(0, Purpose::kProbe);
      const SeenGoals seen(trials_, task().goal);
      for (const Numbers& goal :
           rim(task().goal, trials_.resting_place(), seen, kWays, 2 * kGoalTestMargin, random)) {
        check(trials_.with_goal_at(goal));
      }
    } else {
      const std::int64_t last = trials_.steps() + kStepsToCheck;
      while (!came_near && trials_.steps() < last) {
        play(kLongestTrial);
        check_new_trials();
      }
    }
    check_new_trials();
  }

  // Whether the trial came within the tolerance.
  bool check(const Trial& trial) {
    StepChecker steps = checker();
    steps.begin(trial.start);
    for (const Observation& step : trial.steps) {
      const Ending ending = steps.advance(step);
      const bool overruled = step.success == true && ending != Ending::kSuccess;
      if (step.terminated && overruled && steps.distance() > 1 + kGoalTestMargin) {
        throw InputError(fmt::format(
            "the environment ends an episode as soon as {} is set, which is outside the tolerance "
            "that was given. Leave out tolerance=, or make the environment's own as tight",
            trials_.environment().flag_name()));
      }
      if (ending == Ending::kSuccess && !step.truncated) task().goes_on = steps.goes_on();
      if (ending != Ending::kNone) break;
    }
    task().goal_moves |= steps.goal_moves();
    return steps.distance() <= 1;
  }

  Survey found_;
  Trials trials_;
};

// A task's own environment, in Gymnasium's terms.
class EndingsAsFlags final : public GoalEnvironment {
 public:
  explicit EndingsAsFlags(const Task& task) : environment_(task.make_environment()) {}

  void reset(std::uint64_t seed, Observation& observation) override {
    environment_->reset({seed, episodes_++, /*training=*/true}, state_, goal_);
    observe(Ending::kNone, observation);
  }

  void step(const Vector& action, Observation& observation) override {
    Vector next_state = state_;
    const Ending ending = environment_->step(action, next_state);
    if (ending != Ending::kUnstable) {
      state_ = std::move(next_state);
      environment_->move_goal(goal_);
    }
    observe(ending, observation);
  }

  std::string flag_name() const override { return "Ending::kSuccess"; }

 private:
  void observe(Ending ending, Observation& observation) const {
    observation = {.state = {state_.begin(), state_.end()},
                   .goal = {goal_.begin(), goal_.end()},
                   .success = ending == Ending::kSuccess,
                   .terminated = ending != Ending::kNone && ending != Ending::kTimeLimit,
                   .truncated = ending == Ending::kTimeLimit};
  }

  std::unique_ptr<Environment<Vector>> environment_;
  std::int64_t episodes_ = 0;
  Vector state_;
  Vector goal_;
};

}  // namespace

Survey survey(const std::shared_ptr<GoalEnvironment>& environment, Task task,
              const GoalHints& hints) {
  task.validate_spaces();
  check_range("step_limit", task.step_limit, Range::closed(0, kMaxStepLimit));
  Survey found = Surveyor(*environment, std::move(task)).run(hints);
  attach(found.task, environment, found.assumptions);
  return found;
}

std::int64_t survey_in_place(Task& task) {
  if (!task.make_environment) throw InputError("the task has no make_environment");
  const Survey found = survey(std::make_shared<EndingsAsFlags>(task), task);
  task.step_limit = found.task.step_limit;
  task.goal = found.task.goal;
  task.goal_moves = found.task.goal_moves;
  return found.steps;
}

}  // namespace hindsight::hac

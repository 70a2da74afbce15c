#pragma once

#include <algorithm>
#include <optional>
#include <tuple>
#include <type_traits>
#include <vector>

#include <hindsight/common/options/option.h>
#include <hindsight/common/training/evaluation.h>
#include <hindsight/common/training/rollout.h>
#include <hindsight/common/training/stall.h>

namespace hindsight {

// Runs noise-free episodes, a batch of lanes at a time. Each batch runs to its end, so giving up
// early does not favour short episodes. Besides choosing, Policy has valuation(level).
template <HierarchicalPolicy Policy>
class Evaluator {
 public:
  using Space = typename Policy::Space;
  using Point = typename Space::Point;

  // `policy` and `workers` must outlive the evaluator.
  Evaluator(Policy& policy, const TaskOf<Point>& task, Workers& workers)
      : policy_(&policy),
        step_limit_(task.step_limit),
        ticks_between_polls_(task.costly ? 1 : 32),
        smallest_batch_(std::max(kSmallestBatch, task.copies)),
        rollout_(task, policy.hierarchy(), lanes_for(task), workers),
        episodes_(rollout_.size()) {}

  Evaluation run(const EvaluationRequest& request) {
    check_range("episodes", request.episodes, Range::closed(1, kMaxEpisodes));
    Evaluation evaluation;
    while (evaluation.episodes() < request.episodes) {
      const int first = evaluation.episodes();
      const int wanted = request.enough ? std::max(first / 2, smallest_batch_) : kMaxEpisodes;
      const int count = std::min({wanted, rollout_.size(), request.episodes - first});
      for (int lane = 0; lane < rollout_.size(); ++lane) rollout_[lane].ending = Ending::kTimeLimit;
      for (int lane = 0; lane < count; ++lane) begin(lane, first + lane, request);
      if (!play(count, request, evaluation)) break;
      for (int lane = 0; lane < count; ++lane) report(lane, first + lane, request, evaluation);
      if (request.enough && request.enough(evaluation)) break;
    }
    return evaluation;
  }

 private:
  static constexpr int kSmallestBatch = 4;

  struct Episode {
    std::optional<double> shortest_steps;
    Stall<Space> stall;
    bool stuck = false;
    std::optional<Trace> trace;
    std::optional<TransitionLog<Space>> log;
    bool started_solved = false;
  };

  static int lanes_for(const TaskTerms& task) {
    if (!task.repeatable) return task.copies;
    return task.costly ? 4 : 20;
  }

  void begin(int index, int number, const EvaluationRequest& request) {
    Lane<Space>& lane = rollout_[index];
    const std::uint64_t seed = Random(request.seed, request.purpose, number).bits();
    lane.begin({seed, number, /*training=*/false, index});
    const Hierarchy hierarchy = policy_->hierarchy();
    // An episode that holds its goal takes all its steps, however short its path.
    const auto shortest = hierarchy.holds_goal ? std::nullopt : lane.environment->shortest_steps();
    Episode& episode = episodes_[index] = {shortest, Stall<Space>(step_limit_)};
    episode.started_solved = starts_solved(lane);
    if (request.on_trace) episode.trace = Trace{to_vector(lane.goal), {to_vector(lane.state)}};
    if (request.on_transition) {
      std::vector<Valuation> valuations(hierarchy.levels);
      int level = 0;
      for (Valuation& valuation : valuations) valuation = policy_->valuation(level++);
      episode.log.emplace(policy_->space(), std::move(valuations), request.rules);
    }
  }

  bool starts_solved(const Lane<Space>& lane) const {
    if constexpr (std::is_same_v<Point, Vector>) {
      policy_->space().check_state(lane.state);
      policy_->space().check_goal(lane.goal);
    }
    return policy_->space().reached(policy_->hierarchy().top(), lane.state, lane.goal);
  }

  // False if interrupted.
  bool play(int count, const EvaluationRequest& request, Evaluation& evaluation) {
    for (int tick = 0, running = count; running > 0; ++tick) {
      if (tick % ticks_between_polls_ == 0 && request.interrupted && request.interrupted()) {
        return false;
      }
      evaluation.count_played(running);
      rollout_.tick(
          *policy_, [this](int lane, const Record<Point>& record) { observe(lane, record); },
          [&](int /*lane*/) { --running; });
      if (!request.longest_stall) continue;
      const int stall = std::max(*request.longest_stall, evaluation.longest_stall());
      for (int lane = 0; lane < count; ++lane) running -= end_if_stuck(lane, stall) ? 1 : 0;
    }
    return true;
  }

  bool end_if_stuck(int index, int longest_stall) {
    Lane<Space>& lane = rollout_[index];
    Episode& episode = episodes_[index];
    if (!lane.running()) return false;
    episode.stall.observe(policy_->space(), policy_->hierarchy().top(), lane.steps, lane.state,
                          lane.goal);
    episode.stuck = episode.stall.stuck(longest_stall);
    if (episode.stuck) lane.ending = Ending::kTimeLimit;
    return episode.stuck;
  }

  void observe(int lane, const Record<Point>& record) {
    Episode& episode = episodes_[lane];
    if (episode.log) episode.log->add(record);
    if (!episode.trace) return;
    if (record.level == 0) {
      episode.trace->actions.push_back(to_vector(record.proposed));
      episode.trace->states.push_back(to_vector(record.next_state));
      trace_goal(to_vector(rollout_[lane].goal), *episode.trace);
    } else {
      episode.trace->subgoals.push_back({record.level, rollout_[lane].steps - record.steps,
                                         record.steps, to_vector(record.proposed),
                                         record.result == Result::kReached});
    }
  }

  static void trace_goal(const Vector& goal, Trace& trace) {
    if (trace.goals.empty() && goal == trace.goal) return;
    trace.goals.resize(trace.actions.size(), trace.goal);
    trace.goals.push_back(goal);
  }

  void report(int index, int number, const EvaluationRequest& request, Evaluation& evaluation) {
    const Lane<Space>& lane = rollout_[index];
    Episode& episode = episodes_[index];
    evaluation.add(lane.ending, episode.stuck ? step_limit_ : lane.steps, episode.shortest_steps,
                   episode.stall.longest());
    evaluation.count_visits(episode.started_solved, lane.touched);
    if (episode.trace) {
      episode.trace->success = lane.ending == Ending::kSuccess;
      std::sort(episode.trace->subgoals.begin(), episode.trace->subgoals.end(),
                [](const Trace::Subgoal& a, const Trace::Subgoal& b) {
                  return std::tie(a.step, b.level) < std::tie(b.step, a.level);
                });
      request.on_trace(*episode.trace);
    }
    if (episode.log) {
      for (const Transition& transition : episode.log->transitions()) {
        request.on_transition(number, transition);
      }
    }
  }

  Policy* policy_;
  int step_limit_;
  int ticks_between_polls_;
  int smallest_batch_;  // idle copies take their steps all the same
  Rollout<Space> rollout_;
  std::vector<Episode> episodes_;
};

}  // namespace hindsight

#include <utility>

#include <hindsight/common/training/session.h>
#include <hindsight/hac/agent.h>
#include <hindsight/hac/logs/inheritance.h>
#include <hindsight/hac/logs/lessons.h>
#include <hindsight/hac/logs/offline_session.h>
#include <hindsight/hac/stack/stack.h>

namespace hindsight::hac {
namespace {

// They leave `paper`, so that an agent's task can be given to another agent.
Task with_papers_subgoal(Task task) {
  const std::vector<Coordinate> more = std::exchange(task.paper.subgoal, {});
  if (task.subgoal.size() == 0) task.subgoal = task.goal.for_subgoals();
  task.subgoal.coordinates.insert(task.subgoal.coordinates.end(), more.begin(), more.end());
  return task;
}

Settings chosen(const Options& options, const std::optional<Settings>& settings) {
  return validated(settings.value_or(Settings::of(options.preset)));
}

std::unique_ptr<Session<Stack>> session_for(const MeasuredTask& measured, const Plan& plan) {
  const Task& task = measured.task;
  if (task.offline) return std::make_unique<OfflineSession>(task, plan.options, 0, plan);
  return std::make_unique<Session<Stack>>(plan.early_ends.applied_to(task), plan.options,
                                          measured.steps, plan);
}

}  // namespace

struct Agent::Parts {
  Task task;
  std::unique_ptr<Session<Stack>> session;
};

Agent::Agent(Task task, const Options& options, const std::optional<Settings>& settings)
    : Agent(
          [&](const Task& measured, const Options& /*options*/) {
            const auto planner = measured.offline ? plan_offline : make_plan;
            return planner(measured, options, chosen(options, settings));
          },
          chosen(options, settings).paper_subgoal ? with_papers_subgoal(std::move(task))
                                                  : std::move(task),
          options) {}

Agent::Agent(const Planner& planner, Task task, const Options& options) {
  validated(options);  // before the environment is touched
  const MeasuredTask measured = measure(std::move(task), options.seed);
  Plan plan = planner(measured.task, options);
  if (measured.task.start_from) inherit_lower_levels(plan, *measured.task.start_from);
  if (measured.task.log) add_lessons(plan, measured.task);
  parts_ = std::make_unique<Parts>(Parts{measured.task, session_for(measured, plan)});
  TaskTerms terms = measured.task;
  if (terms.offline) terms.max_steps = plan.lessons->updates;
  if (!terms.validation_allowance) terms.validation_allowance = plan.validation_allowance;
  start(terms, plan.options, measured.seconds);
}

Agent::~Agent() = default;

const Task& Agent::task() const { return parts_->task; }
const Plan& Agent::plan() const { return parts_->session->learner().plan(); }
const Chooser& Agent::top() const { return parts_->session->learner().top(); }
Policy Agent::policy() const { return parts_->session->policy(); }
Agent::Engine& Agent::engine() { return *parts_->session; }

}  // namespace hindsight::hac

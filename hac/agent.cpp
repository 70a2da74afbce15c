#include <utility>

#include <hindsight/common/training/session.h>
#include <hindsight/hac/agent.h>
#include <hindsight/hac/learner.h>

namespace hindsight::hac {
namespace {

// They leave `paper`, so that an agent's task can be given to another agent.
void add_papers_subgoal(Task& task) {
  const std::vector<Coordinate> more = std::exchange(task.paper.subgoal, {});
  if (task.subgoal.size() == 0) task.subgoal = task.goal;
  task.subgoal.coordinates.insert(task.subgoal.coordinates.end(), more.begin(), more.end());
}

}  // namespace

struct Agent::Parts {
  Parts(MeasuredTask measured, const Plan& plan)
      : task(std::move(measured.task)), session(task, plan.options, measured.steps, plan) {}

  Task task;
  Session<Learner> session;
};

Agent::Agent(Task task, const Options& options, const std::optional<Settings>& settings) {
  // Options are checked before the environment is touched.
  const Options resolved = options.resolved(task);
  const Settings chosen = validated(settings.value_or(Settings::of(options.preset)));
  if (chosen.paper_subgoal) add_papers_subgoal(task);
  const MeasuredTask measured = measure(std::move(task), options.seed);
  const Plan plan = make_plan(measured.task, resolved, chosen);
  parts_ = std::make_unique<Parts>(measured, plan);
  start(measured.task, plan.options, measured.seconds);
}

Agent::~Agent() = default;

const Task& Agent::task() const { return parts_->task; }
const Settings& Agent::settings() const { return parts_->session.learner().plan().settings; }
const Space& Agent::space() const { return parts_->session.learner().space(); }
double Agent::bytes() const { return parts_->session.learner().plan().bytes; }
Policy Agent::policy() const { return parts_->session.learner().policy(); }
Agent::Engine& Agent::engine() { return parts_->session; }

}  // namespace hindsight::hac

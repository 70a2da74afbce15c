#include <utility>

#include <hindsight/common/support/error.h>
#include <hindsight/common/training/session.h>
#include <hindsight/hac/hiro/agent.h>
#include <hindsight/hac/hiro/learner.h>
#include <hindsight/hac/hiro/rules.h>
#include <hindsight/hac/plan/plan.h>

namespace hindsight::hac::hiro {
namespace {

constexpr int kHorizon = 10;

Options resolved(Options options, const Task& task) {
  if (options.levels != 2) {
    throw InputError("levels is " + std::to_string(options.levels) + "; HIRO has 2");
  }
  options.horizon = options.horizon.value_or(kHorizon);
  options.test_rate = options.test_rate.value_or(0);
  if (options.test_rate != 0) throw InputError("HIRO tests no subgoals; leave out test_rate");
  return options.resolved(task);
}

}  // namespace

struct Agent::Parts {
  Parts(const MeasuredTask& measured, const Space& space, const Options& options,
        const Settings& settings)
      : session(measured.task, options, measured.steps, space, options, settings) {}

  Session<Learner> session;
};

Agent::Agent(Task task, const Options& options, const std::optional<Settings>& settings) {
  // Options are checked before the environment is touched.
  const Options chosen_options = resolved(options, task);
  const Settings chosen = validated(settings.value_or(Settings::of(options.preset)));
  const MeasuredTask measured = measure(std::move(task), options.seed);
  const Space space = make_space(measured.task, *chosen_options.horizon, chosen);
  bytes_ = checked_bytes(space,
                         {.hidden_width = chosen.hidden_width,
                          .hidden_depth = chosen.hidden_depth,
                          .batch_size = chosen.batch_size,
                          .replay_steps = chosen.replay_steps},
                         /*networks=*/3);
  parts_ = std::make_unique<Parts>(measured, space, chosen_options, chosen);
  start(measured.task, chosen_options, measured.seconds);
}

Agent::~Agent() = default;

const Settings& Agent::settings() const { return parts_->session.learner().settings(); }
const Space& Agent::space() const { return parts_->session.learner().space(); }
Policy Agent::policy() const { return parts_->session.learner().policy(); }
Agent::Engine& Agent::engine() { return parts_->session; }

}  // namespace hindsight::hac::hiro

#pragma once

#include <memory>
#include <optional>

#include <hindsight/common/training/agent.h>
#include <hindsight/hac/plan/plan.h>
#include <hindsight/hac/policy.h>
#include <hindsight/hac/settings.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {

// Hierarchical Actor-Critic, for continuous tasks:
//
//   hac::Agent agent(hac::mountain_car(), {.levels = 3, .seed = 7});
//   const Summary summary = agent.train();
class Agent final : public hindsight::Agent {
 public:
  // Without `settings`, those of the options' preset.
  explicit Agent(Task task, const Options& options = {},
                 const std::optional<Settings>& settings = {});
  // Any other stack, such as hiro::planner().
  Agent(const Planner& planner, Task task, const Options& options = {});
  ~Agent() override;

  // With all that was measured or derived filled in.
  const Task& task() const;
  // Those of the stack that was planned first, as options() are.
  const Settings& settings() const;
  // Of the stack whose policy the run gives. That is a rival's, once it has validated better.
  const Plan& plan() const;
  const Space& space() const { return plan().space; }

  // The top level, as it is now.
  const Chooser& top() const;

  // A copy of the best validated policy.
  Policy policy() const;

 private:
  struct Parts;

  Engine& engine() override;

  std::unique_ptr<Parts> parts_;
};

}  // namespace hindsight::hac

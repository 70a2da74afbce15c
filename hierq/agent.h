#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <hindsight/common/training/agent.h>
#include <hindsight/hierq/policy.h>
#include <hindsight/hierq/settings.h>
#include <hindsight/hierq/task.h>

namespace hindsight::hierq {

class Learner;

// Tabular HierQ on a discrete task:
//
//   hierq::Agent agent(hierq::Grid(hierq::four_rooms()).task(), {.levels = 3, .seed = 7});
//   Summary summary = agent.train();
class Agent final : public hindsight::Agent {
 public:
  // Without `settings`, those of the options' preset. A task that cannot fit in max_memory is
  // refused before anything large is allocated, and training ends if it outgrows the limit.
  explicit Agent(Task task, const Options& options = {},
                 const std::optional<Settings>& settings = {});

  // With nothing left to derive from the task.
  const Settings& settings() const { return settings_; }

  // What the user should hear before training, a line each: the memory estimate, a derived target.
  const std::vector<std::string>& notes() const { return notes_; }
  // Options that are allowed, but likely to be a mistake.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // The best validated one; training on does not change it.
  Policy policy() const;

  // A level's best Q for a state and a goal.
  float value(int level, int state, int goal);

 private:
  Engine& engine() override { return *engine_; }

  Settings settings_;
  std::vector<std::string> notes_;
  std::vector<std::string> warnings_;
  std::unique_ptr<Engine> engine_;
  Learner* learner_ = nullptr;  // in the engine
};

}  // namespace hindsight::hierq

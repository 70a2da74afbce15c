#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <hindsight/app/plan/run_request.h>
#include <hindsight/common/training/agent.h>

namespace hindsight::app {

struct NewAgent {
  std::unique_ptr<Agent> agent;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  double bytes = 0;  // roughly what it may come to hold, where that can be large
};

// A learner's settings, and the means to make its agents and to run its saved policies.
class LearnerSource {
 public:
  virtual ~LearnerSource() = default;

  virtual void declare(OptionTable& table) = 0;
  // Leaves the settings as the agent resolved them.
  virtual NewAgent make_agent(const AnyTask& task, const Options& options) = 0;
  virtual Evaluation evaluate(const std::filesystem::path& policy, const AnyTask& task,
                              const EvaluationRequest& request, int threads) const = 0;
};

struct LearnerEntry {
  std::string_view name;
  bool tabular;  // it takes a hierq::Task, and otherwise a hac::Task
  // A method to compare against, with a fixed number of levels; 0 for our own, which take any.
  int baseline_levels;
  std::string_view summary;
  std::unique_ptr<LearnerSource> (*make)(Preset preset);
};

std::span<const LearnerEntry> learner_catalogue();

// An unknown name is an InputError.
const LearnerEntry& find_learner(std::string_view name);

}  // namespace hindsight::app

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <hindsight/app/report/scene.h>
#include <hindsight/common/training/agent.h>

// Reports are single HTML files that work offline. All text given here is shown as text.
namespace hindsight::app {

struct ShownOption {
  std::string name;
  std::string value;
  std::string help;
};

// What a run's report needs besides the agent.
struct RunFacts {
  std::string title;  // such as "point-maze, medium"; by default the task's name
  std::vector<ShownOption> options;
  Summary summary;
  Target target;
  // For the player. By default a few, and fewer where they are slow. With 0 the environment is
  // left alone, and the page has neither player nor values.
  std::optional<int> episodes;
  // Asked often; true abandons the episodes under way.
  std::function<bool()> interrupted;
};

// Plays a few noise-free episodes, which changes nothing that the agent learns.
std::string run_report(Agent& agent, const Scene& given, const RunFacts& facts);

// Any figure may be kUnknown, or kNever where too few seeds reached the target.
struct ComparisonFacts {
  struct Validation {
    std::int64_t steps = 0;
    double train_seconds = 0;
    double success_rate = 0;
  };

  struct Seed {
    std::int64_t seed = 0;
    bool solved = false;
    double success_rate = kUnknown;  // final
    std::vector<Validation> curve;   // ends where the run ended
    std::string folder;              // of the run, relative to the report; empty for no link
  };

  struct Estimate {
    double median = kUnknown;
    double interquartile_mean = kUnknown;
    double low = kUnknown;  // the 95% interval of that mean
    double high = kUnknown;
  };

  struct Arm {
    std::string name;
    Estimate steps;  // to the target
    Estimate seconds;
    double success_rate = kUnknown;  // final, the mean over the seeds
    std::vector<Seed> seeds;
  };

  std::string title;
  std::string note;  // under the table: how failed seeds enter its figures, runs still missing
  std::vector<ShownOption> options;  // that all arms share
  Target target;
  std::vector<Arm> arms;
};

std::string comparison_report(const ComparisonFacts& facts);

}  // namespace hindsight::app

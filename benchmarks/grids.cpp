// One HierQ run as JSON: bench_grids MAP|four-rooms [scen=FILE] [OPTION=VALUE]...

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <unistd.h>

#include <hindsight/hierq/agent.h>
#include <hindsight/hierq/grid.h>

namespace hindsight::hierq {
namespace {

// Not from getrusage, whose peak includes that of the process that started this one.
double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024e-6;
}

void run(const std::string& map, const std::vector<std::string_view>& assignments) {
  const bool paper = std::ranges::count(assignments, "preset=paper") > 0;
  Settings settings = Settings::of(paper ? Preset::kPaper : Preset::kFast);
  Options options{.threads = 1};
  GridOptions world;
  Budget budget;
  std::string scen;
  EvaluationRequest request{.episodes = 1000};
  OptionTable table;
  settings.declare(table);
  options.declare(table);
  world.declare(table);
  budget.declare(table);
  table.add("scen", scen, "Test on these rows, not on random pairs");
  table.add("episodes", request.episodes, Range::closed(1, kMaxEpisodes), "Random pairs to test");
  for (const std::string_view assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    table.set(assignment.substr(0, equals), assignment.substr(equals + 1));
  }

  const Grid grid(map == "four-rooms" ? four_rooms() : read_map(map), world);
  Agent agent(grid.task(), options, settings);
  const Summary summary = agent.train(budget);
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / fmt::format("hindsight-bench-{}", getpid());
  agent.save_policy(file);
  const auto policy_bytes = static_cast<double>(std::filesystem::file_size(file));
  std::filesystem::remove(file);

  ScenarioTask test{grid.task(), request.episodes};
  if (!scen.empty()) test = grid.scenario(read_scenario(scen));
  request.episodes = test.episodes;
  request.seed = options.seed + 1;  // training's own test takes the run's seed
  const Evaluation result = evaluate(agent.policy(), test.task, request);
  const Optimum best = world.slip > 0 ? grid.optimum() : Optimum{};
  fmt::print(R"({{"states": {}, "solved": {}, "steps": {}, "seconds": {}, "success": {}, )"
             R"("mean_steps": {}, "path_ratio": {}, "best_success": {}, "best_steps": {}, )"
             R"("memory_mb": {}, "policy_mb": {}}})"
             "\n",
             grid.states(), summary.solved, summary.steps, summary.train_seconds,
             result.success_rate(), result.mean_steps(), result.path_ratio().value_or(0),
             best.success_rate, best.mean_steps, peak_megabytes(), policy_bytes / 1e6);
}

}  // namespace
}  // namespace hindsight::hierq

int main(int count, char** arguments) {
  try {
    hindsight::hierq::run(count > 1 ? arguments[1] : "four-rooms",
                          {arguments + std::min(count, 2), arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}

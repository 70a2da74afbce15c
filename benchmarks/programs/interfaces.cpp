// Each feature from C++, as JSON: bench_interfaces TASK MAP STEPS SEED FOLDER

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <hindsight/common/support/stopwatch.h>
#include <hindsight/hac/agent.h>
#include <hindsight/hac/mujoco/robot.h>
#include <hindsight/hac/tasks/point_maze.h>
#include <hindsight/hierq/agent.h>
#include <hindsight/hierq/grid.h>

namespace hindsight {
namespace {

constexpr int kActions = 100'000;

template <class Learner, class Policy, class Point, class MakeTask>
void time_features(const MakeTask& make_task, const Options& options, const Budget& budget,
                   const std::filesystem::path& folder) {
  std::vector<std::string> figures;
  Stopwatch clock;
  const auto lap = [&](std::string_view name, int calls = 1) {
    figures.push_back(fmt::format("\"{}\": {}", name, clock.seconds() / calls));
    clock = {};
  };

  const auto task = make_task();
  Learner agent(task, options);
  lap("start");
  agent.train(budget);
  lap("train");
  agent.save_policy(folder / "policy.safetensors");
  agent.save_checkpoint(folder / "checkpoint");
  lap("save");
  agent.evaluate({.episodes = 100});
  lap("evaluate");
  Learner resumed(make_task(), options);
  resumed.load_checkpoint(folder / "checkpoint");
  lap("load_agent");
  Policy policy = Policy::load(folder / "policy.safetensors");
  lap("load_policy");

  Point state{}, goal{};
  task.make_environment()->reset({0, 0, /*training=*/false}, state, goal);
  clock = {};
  for (int call = 0; call < kActions; ++call) policy.act(state, goal);
  lap("act", kActions);
  fmt::print("{{{}}}\n", fmt::join(figures, ", "));
}

void run(const std::vector<std::string>& arguments) {
  const std::string& task = arguments.at(0);
  const std::string& map = arguments.at(1);
  const Budget budget{.max_steps = std::stol(arguments.at(2))};
  const Options options{.seed = std::stol(arguments.at(3))};
  if (task == "grid") {
    time_features<hierq::Agent, hierq::Policy, int>(
        [&] { return hierq::Grid(read_map(map)).task(); }, options, budget, arguments.at(4));
  } else {
    time_features<hac::Agent, hac::Policy, Vector>(
        [&] { return map.empty() ? hac::mujoco_task(task) : hac::point_maze(read_map(map)); },
        options, budget, arguments.at(4));
  }
}

}  // namespace
}  // namespace hindsight

int main(int count, char** arguments) {
  try {
    hindsight::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}

#include <algorithm>
#include <vector>

#include <hindsight/hac/measure/context.h>

namespace hindsight::hac {
namespace {

constexpr int kEpisodes = 3;
constexpr int kEpisodeSteps = 10;

// Which numbers come out differently when the same episode is played with other actions, or only
// repeat the goal.
std::vector<bool> follow_actions(const Task& task, std::uint64_t seed, std::int64_t& taken) {
  const auto environment = task.make_environment();
  Random random(seed, Purpose::kProbe, 1);
  std::vector<bool> follows(task.state_size);
  std::vector<int> repeats_goal(task.state_size);
  Vector state, goal;
  for (int episode = 0; episode < kEpisodes; ++episode) {
    const EpisodeKey key{random.bits(), episode, /*training=*/true};
    std::vector<Vector> plays[2];
    for (std::vector<Vector>& states : plays) {
      environment->reset(key, state, goal);
      RandomActions actions(task, random);
      for (int step = 0; step < std::min(kEpisodeSteps, task.step_limit); ++step) {
        ++taken;
        if (environment->step(actions.next(), state) != Ending::kNone) break;
        check_point("environment's state", state, task.state_size);
        states.push_back(state);
      }
    }
    for (std::size_t step = 0; step < std::min(plays[0].size(), plays[1].size()); ++step) {
      for (int i = 0; i < task.state_size; ++i) {
        if (plays[0][step][i] != plays[1][step][i]) follows[i] = true;
      }
    }
    for (int i = 0; i < task.state_size && !plays[0].empty(); ++i) {
      repeats_goal[i] += std::ranges::count(goal, plays[0][0][i]) > 0;
      if (repeats_goal[i] == kEpisodes) follows[i] = true;
    }
  }
  return follows;
}

}  // namespace

bool goal_lies_still(const Projection& goal, std::span<const Step> steps) {
  const auto still = [&goal](const Step& step) {
    return std::ranges::all_of(
        goal.coordinates, [&](const Coordinate& each) { return step.change(each.index) == 0; });
  };
  return 4 * std::ranges::count_if(steps, still) > 3 * std::ssize(steps);
}

bool has_context(const Task& task, RandomSteps& seen, std::uint64_t seed) {
  if (goal_lies_still(task.goal, seen.steps)) return true;
  std::vector<bool> explained = follow_actions(task, seed, seen.taken);
  for (const int index : task.distractions) explained[index] = true;
  for (int i = 0; i < task.state_size; ++i) {
    const auto differs = [&](const Step& step) { return step.state[i] != seen.steps[0].state[i]; };
    if (!explained[i] && std::ranges::any_of(seen.steps, differs)) return true;
  }
  return false;
}

}  // namespace hindsight::hac

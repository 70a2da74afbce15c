#include <algorithm>

#include <fmt/format.h>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/plan/plan.h>

namespace hindsight::hac {
namespace {

constexpr int kReplaySteps = 1 << 18;
constexpr double kUsualReplayBytes = 256 << 20;
constexpr double kMostBytes = 1536 << 20;

}  // namespace

void plan_memory(Plan& plan, int networks) {
  Settings& settings = plan.settings;
  const double step_bytes = Replay::bytes_per_step(plan.space);
  settings.replay_steps = settings.replay_steps.value_or(std::clamp<double>(
      kUsualReplayBytes / step_bytes, Settings::kFewestReplaySteps, kReplaySteps));

  double floats = 0;
  for (const LevelSpace& level : plan.space.levels) {
    const double units = level.view.size() + *settings.hidden_width * *settings.hidden_depth;
    // Each network has its copies, moments, gradients and activations.
    floats += networks * units *
              (*settings.hidden_width * (5 + settings.shards) + 3 * settings.batch_size);
  }
  plan.bytes = step_bytes * *settings.replay_steps + sizeof(float) * floats;
  if (plan.bytes <= kMostBytes) return;
  throw InputError(fmt::format(
      "replay and networks would need {:.0f} MB; expected at most {:.0f}. Lower replay_steps, "
      "hidden_width, hidden_depth, batch_size or shards",
      plan.bytes / 1e6, kMostBytes / 1e6));
}

}  // namespace hindsight::hac

#include <algorithm>
#include <cmath>

#include <hindsight/hac/measure/angles.h>

namespace hindsight::hac {
namespace {

constexpr std::size_t kMostAngles = 3;
constexpr float kTurn = Coordinate::kRadiansInTurn;

bool wraps_around(int index, std::span<const Step> steps) {
  const auto jumps = [index](const Step& step) {
    return std::abs(step.change(index)) > 0.8F * kTurn;
  };
  const auto fits = [&](const Step& step) {
    return std::abs(step.state[index]) <= kTurn &&
           (jumps(step) || std::abs(step.change(index)) < 0.2F * kTurn);
  };
  return std::ranges::all_of(steps, fits) && std::ranges::any_of(steps, jumps);
}

// Two flags of which one is always set lie on the circle too, but never between its axes.
bool on_circle(int first, int second, std::span<const Step> steps) {
  const auto on = [=](const Step& step) {
    return std::abs(step.state[first] * step.state[first] +
                    step.state[second] * step.state[second] - 1) < 1e-3F;
  };
  const auto between = [=](const Step& step) {
    return std::abs(step.state[first] * step.state[second]) > 0.1F;
  };
  return std::ranges::all_of(steps, on) && std::ranges::any_of(steps, between);
}

}  // namespace

std::vector<Angle> find_angles(const Task& task, std::span<const Step> steps) {
  std::vector<Angle> angles;
  for (int index = 0; index < task.state_size && angles.size() < kMostAngles; ++index) {
    if (wraps_around(index, steps)) angles.push_back({index});
    for (int partner = index + 1; partner < task.state_size; ++partner) {
      if (!on_circle(index, partner, steps)) continue;
      angles.push_back({index, partner});
      break;
    }
  }
  return angles;
}

}  // namespace hindsight::hac

#include <algorithm>
#include <cmath>

#include <hindsight/hac/measure/distractions.h>

namespace hindsight::hac {
namespace {

// With fewer steps, what matters could look like noise by chance.
constexpr std::size_t kFewestSteps = 200;
constexpr double kLeastPersistence = 0.2;

// The correlation of a number with its next value; 1 if it never varies. Random actions are held
// for a while, so what follows them persists too.
double persistence(int index, std::span<const Step> steps) {
  double mean = 0;
  for (const Step& step : steps) mean += step.state[index] / static_cast<double>(steps.size());
  double product = 0;
  double square = 0;
  for (const Step& step : steps) {
    product += (step.state[index] - mean) * (step.next_state[index] - mean);
    square += (step.state[index] - mean) * (step.state[index] - mean);
  }
  return square > 0 ? product / square : 1;
}

bool mostly_zero(int index, std::span<const Step> steps) {
  const auto zero = [index](const Step& step) { return step.next_state[index] == 0; };
  return 2 * std::ranges::count_if(steps, zero) > std::ssize(steps);
}

bool in_heading(const Heading& heading, int index) {
  const auto among = [index](int first, int count) {
    return first <= index && index < first + count;
  };
  return heading.known() && (among(heading.position, 2) || among(heading.orientation, 4) ||
                             among(heading.velocity, 2));
}

}  // namespace

std::vector<int> find_distractions(const Task& task, std::span<const Step> steps) {
  std::vector<int> found;
  if (steps.size() < kFewestSteps) return found;
  for (int index = 0; index < task.state_size; ++index) {
    if (in_heading(task.heading, index)) continue;
    if (std::abs(persistence(index, steps)) < kLeastPersistence ||
        (task.heading.known() && mostly_zero(index, steps))) {
      found.push_back(index);
    }
  }
  if (std::ssize(found) == task.state_size) found.clear();
  return found;
}

}  // namespace hindsight::hac

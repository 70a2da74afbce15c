#include <algorithm>
#include <array>
#include <cmath>

#include <hindsight/hac/measure/walker.h>

namespace hindsight::hac {
namespace {

// An object that is pushed lies still for most of the time.
constexpr double kLeastShareOfMoves = 0.8;
constexpr double kLeastCorrelation = 0.8;
constexpr float kSlack = 1e-3F;

bool is_plane(const Projection& goal) {
  if (goal.size() != 2) return false;
  const Coordinate& x = goal.coordinates[0];
  const Coordinate& y = goal.coordinates[1];
  return !x.wraps() && !y.wraps() && y.index == x.index + 1;
}

bool keeps_moving(int position, std::span<const Step> steps) {
  const auto moves = std::ranges::count_if(steps, [position](const Step& step) {
    return step.change(position) != 0 || step.change(position + 1) != 0;
  });
  return moves >= kLeastShareOfMoves * std::ssize(steps);
}

// In the order w, x, y, z. Of an upright body in the order x, y, z, w, the first number is small.
bool is_orientation(int first, std::span<const Step> steps) {
  std::array<double, 4> squares{};
  std::array<float, 4> changes{};
  for (const Step& step : steps) {
    float length = 0;
    for (int i = 0; i < 4; ++i) {
      const float square = step.next_state[first + i] * step.next_state[first + i];
      length += square;
      squares[i] += square;
      changes[i] = std::max(changes[i], std::abs(step.change(first + i)));
    }
    if (std::abs(length - 1) > kSlack) return false;
  }
  // A cosine and a sine beside two zeros have unit length too.
  const bool turns = std::min(changes[0], changes[3]) > kSlack;
  return turns && squares[0] > squares[1] + squares[2];
}

// Between the two numbers at `velocity` and the changes of those at `position`.
double correlation(int velocity, int position, std::span<const Step> steps) {
  double product = 0, rates = 0, changes = 0;
  for (const Step& step : steps) {
    for (int axis = 0; axis < 2; ++axis) {
      const double rate = step.state[velocity + axis] + step.next_state[velocity + axis];
      const double change = step.change(position + axis);
      product += rate * change;
      rates += rate * rate;
      changes += change * change;
    }
  }
  return product > 0 ? product / std::sqrt(rates * changes) : 0;
}

}  // namespace

Heading find_heading(const Projection& goal, std::span<const Step> steps) {
  if (steps.empty() || !is_plane(goal)) return {};
  Heading heading{.position = goal.coordinates[0].index};
  if (!keeps_moving(heading.position, steps)) return {};

  const auto size = static_cast<int>(steps.front().state.size());
  for (int first = 0; first + 4 <= size && !heading.known(); ++first) {
    if (is_orientation(first, steps)) heading.orientation = first;
  }
  if (!heading.known()) return {};

  double best = kLeastCorrelation;
  for (int first = 0; first + 2 <= size; ++first) {
    const double found = correlation(first, heading.position, steps);
    if (first == heading.position || found <= best) continue;
    best = found;
    heading.velocity = first;
  }
  return heading.velocity == Heading::kNone ? Heading{} : heading;
}

void mark_location(Task& task) {
  if (!task.heading.known()) return;
  for (Projection* projection : {&task.goal, &task.subgoal}) {
    for (Coordinate& coordinate : projection->coordinates) {
      const int axis = coordinate.index - task.heading.position;
      coordinate.location |= axis == 0 || axis == 1;
    }
  }
}

}  // namespace hindsight::hac

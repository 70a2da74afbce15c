#include <algorithm>
#include <cmath>

#include <hindsight/common/options/option.h>
#include <hindsight/hac/task.h>
#include <hindsight/hac/views/categories.h>

namespace hindsight::hac {
namespace {

int inputs_for(const Category& category) { return category.count > 2 ? category.count : 0; }

bool may_be_bit(const Coordinate& coordinate) {
  const auto [low, high] = coordinate.bounds;
  return low == std::round(low) && high == low + 1;
}

}  // namespace

void Category::validate(int state_size) const {
  check_range("a category's index", index, Range::closed(0, state_size - 1));
  check_range("a category's count", count, Range::closed(1, kMaxPointSize));
}

Categories Categories::in(std::span<const Category> categories, const Projection& goal) {
  Categories feature{{categories.begin(), categories.end()}};
  for (int i = 0; i < goal.size(); ++i) {
    const Coordinate& coordinate = goal.coordinates[i];
    if (coordinate.ignored()) continue;
    const auto found = std::ranges::find(categories, coordinate.index, &Category::index);
    if (found != categories.end()) {
      feature.of_goal.push_back({i, found->count, found->first});
    } else if (may_be_bit(coordinate)) {
      feature.of_goal.push_back({i, 2});
    }
  }
  return feature;
}

void Categories::hide_in(ScaledState& state, ScaledGoal& goal) const {
  for (const Category& each : of_state) {
    if (inputs_for(each) == 0 || !std::ranges::binary_search(state.indices, each.index)) continue;
    state.scale[state.slot(each.index)] = 0;
  }
  for (const Category& each : of_goal) {
    if (inputs_for(each) > 0) goal.scale[each.index] = 0;
  }
}

int Categories::size() const {
  int inputs = 0;
  for (const Category& each : of_state) inputs += inputs_for(each);
  for (const Category& each : of_goal) inputs += inputs_for(each) + 1;
  return inputs;
}

void Categories::encode(const Sight& sight, std::span<float> input, int first) const {
  const auto show = [&](const Category& category, std::span<const float> point) {
    const int inputs = inputs_for(category);
    const float kind = std::round(point[category.index]) - static_cast<float>(category.first);
    std::ranges::fill(input.subspan(first, inputs), 0.0F);
    if (kind >= 0 && kind < inputs) input[first + static_cast<int>(kind)] = 1;
    first += inputs;
  };
  for (const Category& each : of_state) show(each, sight.state);
  for (const Category& each : of_goal) {
    show(each, sight.goal);
    const float achieved = sight.goal_space.coordinates[each.index].of(sight.state);
    input[first++] = std::min(std::abs(sight.goal[each.index] - achieved), 1.0F);
  }
}

void Categories::serialize(const Archive& archive, int state_size, int goal_size) {
  const auto list = [&](std::string_view name, std::vector<Category>& categories, int size) {
    archive.group("categories").vector(name, categories);
    if (std::ssize(categories) > size) archive.refuse("its sizes disagree");
    for (const Category& each : categories) each.validate(size);
  };
  list("state", of_state, state_size);
  list("goal", of_goal, goal_size);
}

}  // namespace hindsight::hac

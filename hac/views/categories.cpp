#include <algorithm>
#include <cmath>

#include <hindsight/common/options/option.h>
#include <hindsight/hac/task.h>
#include <hindsight/hac/views/categories.h>

namespace hindsight::hac {

void Category::validate(int state_size) const {
  check_range("a category's index", index, Range::closed(0, state_size - 1));
  check_range("a category's count", count, Range::closed(1, kMaxPointSize));
}

Categories Categories::in(std::span<const Category> categories, const Projection& goal) {
  Categories feature{{categories.begin(), categories.end()}};
  for (int i = 0; i < goal.size(); ++i) {
    const auto found = std::ranges::find(categories, goal.coordinates[i].index, &Category::index);
    if (found == categories.end() || goal.coordinates[i].ignored()) continue;
    feature.of_goal.push_back({i, found->count, found->first});
  }
  return feature;
}

void Categories::hide_in(ScaledState& state, ScaledGoal& goal) const {
  for (const Category& each : of_state) {
    if (std::ranges::binary_search(state.indices, each.index))
      state.scale[state.slot(each.index)] = 0;
  }
  for (const Category& each : of_goal) goal.scale[each.index] = 0;
}

int Categories::size() const {
  int inputs = 0;
  for (const auto* list : {&of_state, &of_goal}) {
    for (const Category& each : *list) inputs += each.count;
  }
  return inputs;
}

void Categories::encode(const Sight& sight, std::span<float> input, int first) const {
  const auto show = [&](const Category& category, std::span<const float> point) {
    const float kind = std::round(point[category.index]) - static_cast<float>(category.first);
    std::fill_n(&input[first], category.count, 0.0F);
    if (kind >= 0 && kind < category.count) input[first + static_cast<int>(kind)] = 1;
    first += category.count;
  };
  for (const Category& each : of_state) show(each, sight.state);
  for (const Category& each : of_goal) show(each, sight.goal);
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

#include <algorithm>

#include <fmt/format.h>

#include <hindsight/app/plan/run_request.h>

namespace hindsight::app {

RunRequest::RunRequest(std::string task, const TextOptions& options) {
  set(Assignment{"task", std::move(task)});
  set(options);
}

RunRequest::RunRequest(AnyTask task, const TextOptions& options) : own_task(std::move(task)) {
  set(options);
}

void RunRequest::set(Assignment assignment) {
  assignment.key = option_name(assignment.key);
  erase(assignment.key);
  assignments_.push_back(std::move(assignment));
}

void RunRequest::set(const TextOptions& options) {
  for (const auto& [key, value] : options) set(Assignment{key, value});
}

void RunRequest::erase(std::string_view key) {
  std::erase_if(assignments_, [key](const Assignment& old) { return old.key == key; });
}

void RunRequest::erase_defaults() {
  std::erase_if(assignments_, [](const Assignment& old) { return old.by_default; });
}

const Assignment* RunRequest::find(std::string_view key) const {
  const auto found = std::ranges::find(assignments_, key, &Assignment::key);
  return found == assignments_.end() ? nullptr : &*found;
}

TextOptions RunRequest::values() const {
  TextOptions values;
  for (const Assignment& given : assignments_) values.emplace_back(given.key, given.value);
  return values;
}

std::string first_difference(const TextOptions& now, const TextOptions& before) {
  for (const auto& [name, value] : now) {
    const auto old = std::ranges::find(before, name, &TextOptions::value_type::first);
    if (old == before.end() || old->second == value) continue;
    return fmt::format("{} is {}, but was {}", name, value, old->second);
  }
  return "";
}

std::string option_name(std::string key) {
  std::ranges::replace(key, '-', '_');
  return key;
}

}  // namespace hindsight::app

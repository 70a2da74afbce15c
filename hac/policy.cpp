#include <algorithm>
#include <cmath>
#include <cstdint>

#include <fmt/format.h>

#include <hindsight/common/support/error.h>
#include <hindsight/common/training/evaluator.h>
#include <hindsight/hac/policy.h>

namespace hindsight::hac {
namespace {

constexpr std::string_view kKind = "policy";

Archive actor_group(const Archive& archive, int level) {
  return archive.group("level", level).group("actor");
}

// The sizes come from the tensors that the file really holds.
nn::Mlp load_actor(const Archive& archive, const LevelSpace& space) {
  std::vector<int> sizes = {space.input_size()};
  for (int layer = 0; archive.contains(fmt::format("{}.bias", layer)); ++layer) {
    const std::size_t size = archive.stored_bytes(fmt::format("{}.bias", layer)) / sizeof(float);
    const std::size_t bytes = archive.stored_bytes(fmt::format("{}.weight", layer));
    if (size == 0 || bytes != sizeof(float) * size * sizes.back()) {
      archive.refuse("its layers do not fit together");
    }
    sizes.push_back(static_cast<int>(size));
  }
  if (sizes.size() < 3 || sizes.back() != space.choice_size()) {
    archive.refuse("an actor's layers are missing");
  }
  Random unused;
  nn::Mlp actor(sizes, unused);
  actor.serialize(archive);
  return actor;
}

void check_size(std::string_view name, std::size_t size, std::size_t expected) {
  if (size == expected) return;
  throw InputError(fmt::format("the {} has {} numbers; expected {}", name, size, expected));
}

}  // namespace

Policy::Policy(Space space, std::vector<nn::Mlp> actors)
    : space_(std::move(space)),
      actors_(std::move(actors)),
      controller_(space_.hierarchy),
      state_(space_.state_size()),
      goal_(space_.goal_size()) {
  for (int level = 0; level < hierarchy().levels; ++level) {
    runners_.emplace_back(space_, level, actors_[level]);
  }
  // One dry run sizes the goal stack.
  controller_.act(*this, state_, goal_);
  reset();
}

Policy Policy::load(const std::filesystem::path& path) { return load(Archive::open(path, kKind)); }

Policy Policy::load(const Archive& archive) {
  std::string learner;
  archive.text("learner", learner);
  if (learner != kLearner) archive.refuse("it is a policy of " + learner + ", not of hac");
  Space space;
  space.serialize(archive);
  std::vector<nn::Mlp> actors;
  actors.reserve(space.levels.size());
  for (int level = 0; level < space.hierarchy.levels; ++level) {
    actors.push_back(load_actor(actor_group(archive, level), space.levels[level]));
  }
  return {std::move(space), std::move(actors)};
}

void Policy::save(const std::filesystem::path& path) {
  const Archive archive = Archive::create(kKind);
  save(archive);
  archive.write(path);
}

void Policy::save(const Archive& archive) {
  std::string learner(kLearner);
  archive.text("learner", learner);
  space_.serialize(archive);
  for (int level = 0; level < hierarchy().levels; ++level) {
    if (!std::ranges::all_of(actors_[level].parameters(),
                             [](float x) { return std::isfinite(x); })) {
      throw DivergenceError(
          fmt::format("level {} diverged: its weights are no longer finite", level));
    }
    actors_[level].serialize(actor_group(archive, level));
  }
}

template <class Number>
std::span<const float> Policy::step(std::span<const Number> state, std::span<const Number> goal) {
  const auto take = [](std::string_view name, std::span<const Number> point,
                       std::span<const double> origin, Vector& shifted) {
    check_size(name, point.size(), shifted.size());
    for (std::size_t i = 0; i < point.size(); ++i) {
      shifted[i] = origin.empty() ? point[i] : point[i] - origin[i];
    }
    check_point(name, shifted, static_cast<int>(shifted.size()));
  };
  take("state", state, format().state_origin, state_);
  take("goal", goal, format().goal_origin, goal_);
  return controller_.act(*this, state_, goal_);
}

std::span<const float> Policy::act(std::span<const float> state, std::span<const float> goal) {
  return step(state, goal);
}

std::span<const float> Policy::act(std::span<const double> state, std::span<const double> goal) {
  return step(state, goal);
}

void Policy::act(int level, std::span<const Decision<Vector>> decisions) {
  runners_[level].act(space_, actors_[level], decisions, [](const auto&, auto) {});
}

Evaluation Policy::evaluate(const Task& task, const EvaluationRequest& request, int threads) {
  task.validate();
  check_size("task's state", task.state_size, space_.state_size());
  check_size("task's goal", task.goal.size(), space_.goal_size());
  check_size("task's action", task.action_bounds.size(), space_.action_size());
  Workers workers(threads);
  return Evaluator<Policy>(*this, task, workers).run(request);
}

}  // namespace hindsight::hac

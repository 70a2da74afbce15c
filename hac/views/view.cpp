#include <algorithm>
#include <utility>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/views/view.h>

namespace hindsight::hac {
namespace {

int size_of(const Feature& feature) {
  return std::visit([](const auto& kind) { return kind.size(); }, feature);
}

[[gnu::always_inline]] inline void encode_all(std::span<const Feature> features, const Sight& sight,
                                              std::span<float> input) {
  int first = 0;
  for (const Feature& feature : features) {
    std::visit(
        [&](const auto& kind) {
          kind.encode(sight, input, first);
          first += kind.size();
        },
        feature);
  }
}

// A feature is in a file if its tensors are.
std::vector<Feature> stored_features(const Archive& archive) {
  const std::pair<std::string_view, Feature> marks[] = {{"state_scale", ScaledState{}},
                                                        {"goal_scale", ScaledGoal{}},
                                                        {"offset_scale", WayToGoal{}},
                                                        {"heading.orientation", OwnFrame{}},
                                                        {"running.mean", RunningNormalization()},
                                                        {"places.columns", PlaceCells{}}};
  std::vector<Feature> features;
  for (const auto& [tensor, feature] : marks) {
    if (archive.contains(tensor)) features.push_back(feature);
  }
  return features;
}

}  // namespace

View::View(std::vector<Feature> features) : features_(std::move(features)) {
  std::ranges::sort(features_, {}, &Feature::index);
  if (!assemble()) throw InputError("a view's features need inputs that it does not have");
}

bool View::assemble() {
  size_ = 0;
  for (Feature& feature : features_) {
    if (auto* frame = std::get_if<OwnFrame>(&feature)) {
      const auto* state = find<ScaledState>();
      const auto* way = find<WayToGoal>();
      if (!state || !way || !frame->attach(*state, *way, size_ - way->size())) return false;
    }
    const auto* running = std::get_if<RunningNormalization>(&feature);
    if (running && running->inputs() > size_) return false;
    size_ += size_of(feature);
  }
  observed_.resize(size_);
  return true;
}

void View::encode(const Sight& sight, std::span<float> input) const {
  encode_all(features_, sight, input);
}

void View::observe(const Sight& sight) {
  for (std::size_t i = 0; i < features_.size(); ++i) {
    if (auto* running = std::get_if<RunningNormalization>(&features_[i])) {
      encode_all(std::span(features_).first(i), sight, observed_);
      running->observe(observed_);
    }
  }
}

void View::serialize(const Archive& archive, int state_size, int goal_size) {
  if (archive.loading()) features_ = stored_features(archive);
  for (Feature& feature : features_) {
    std::visit([&](auto& kind) { kind.serialize(archive, state_size, goal_size); }, feature);
  }
  if (!assemble()) archive.refuse("its sizes disagree");
}

}  // namespace hindsight::hac

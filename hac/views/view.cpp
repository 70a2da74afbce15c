#include <type_traits>
#include <utility>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/views/view.h>

namespace hindsight::hac {
namespace {

// Calls visit(feature) on those that are there, in order.
template <class Slots, class Visit>
void for_each(Slots& slots, const Visit& visit) {
  std::apply([&](auto&... slot) { ((slot ? visit(*slot) : void()), ...); }, slots);
}

// A feature is in a file if its tensors are.
std::vector<Feature> stored_features(const Archive& archive) {
  const std::pair<std::string_view, Feature> marks[] = {{"state_scale", ScaledState{}},
                                                        {"goal_scale", ScaledGoal{}},
                                                        {"offset_scale", WayToGoal{}},
                                                        {"heading.orientation", OwnFrame{}},
                                                        {"running.mean", RunningNormalization()},
                                                        {"places.columns", PlaceCells{}},
                                                        {"compass_scale", Compass{}},
                                                        {"bearing_scale", Bearing{}},
                                                        {"effector", AroundObject{}},
                                                        {"categories.state", Categories{}}};
  std::vector<Feature> features;
  for (const auto& [tensor, feature] : marks) {
    if (archive.contains(tensor)) features.push_back(feature);
  }
  return features;
}

}  // namespace

View::View(std::vector<Feature> features) {
  take(std::move(features));
  if (!assemble()) throw InputError("a view's features need inputs that it does not have");
}

void View::take(std::vector<Feature> features) {
  features_ = {};
  for (Feature& feature : features) {
    std::visit([this]<class Kind>(
                   Kind& kind) { std::get<std::optional<Kind>>(features_) = std::move(kind); },
               feature);
  }
}

bool View::assemble() {
  size_ = 0;
  bool fits = true;
  for_each(features_, [&]<class Kind>(Kind& feature) {
    if constexpr (std::is_same_v<Kind, OwnFrame>) {
      const auto* state = find<ScaledState>();
      const auto* way = find<WayToGoal>();
      fits = fits && state && way && feature.attach(*state, *way, size_ - way->size());
    }
    if constexpr (std::is_same_v<Kind, RunningNormalization>) {
      fits = fits && feature.inputs() <= size_;
    }
    size_ += feature.size();
  });
  observed_.resize(size_);
  return fits;
}

void View::encode(const Sight& sight, std::span<float> input) const {
  int first = 0;
  for_each(features_, [&](const auto& feature) {
    feature.encode(sight, input, first);
    first += feature.size();
  });
}

void View::observe(const Sight& sight) {
  if (find<RunningNormalization>() == nullptr) return;
  int first = 0;
  for_each(features_, [&]<class Kind>(Kind& feature) {
    if constexpr (std::is_same_v<Kind, RunningNormalization>) feature.observe(observed_);
    feature.encode(sight, observed_, first);
    first += feature.size();
  });
}

void View::serialize(const Archive& archive, int state_size, int goal_size) {
  if (archive.loading()) take(stored_features(archive));
  for_each(features_, [&](auto& feature) { feature.serialize(archive, state_size, goal_size); });
  if (!assemble()) archive.refuse("its sizes disagree");
}

}  // namespace hindsight::hac

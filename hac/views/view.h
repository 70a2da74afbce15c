#pragma once

#include <optional>
#include <span>
#include <tuple>
#include <variant>
#include <vector>

#include <hindsight/hac/views/bearing.h>
#include <hindsight/hac/views/categories.h>
#include <hindsight/hac/views/compass.h>
#include <hindsight/hac/views/object_frame.h>
#include <hindsight/hac/views/own_frame.h>
#include <hindsight/hac/views/place_cells.h>
#include <hindsight/hac/views/running_normalization.h>
#include <hindsight/hac/views/scaled.h>

namespace hindsight::hac {

// Each adds size() inputs, or reworks those before it. A view has them in this order.
using Feature = std::variant<ScaledState, ScaledGoal, WayToGoal, OwnFrame, RunningNormalization,
                             PlaceCells, Bearing, AroundObject, Categories, Compass>;

// The numbers that a level's networks see. A level without networks has an empty view.
class View {
 public:
  View() = default;
  // At most one of each kind, in any order.
  explicit View(std::vector<Feature> features);

  int size() const { return size_; }

  // Null if the view lacks that feature.
  template <class Kind>
  const Kind* find() const {
    const auto& slot = std::get<std::optional<Kind>>(features_);
    return slot ? &*slot : nullptr;
  }

  void encode(const Sight& sight, std::span<float> input) const;
  // Shows a training step to the features that adapt.
  void observe(const Sight& sight);

  void serialize(const Archive& archive, int state_size, int goal_size);

 private:
  // A place for each kind, so that encoding is straight-line code.
  template <class Variant>
  struct Slots;
  template <class... Kinds>
  struct Slots<std::variant<Kinds...>> {
    using Tuple = std::tuple<std::optional<Kinds>...>;
  };

  void take(std::vector<Feature> features);
  // False if the features do not fit together.
  bool assemble();

  Slots<Feature>::Tuple features_;
  int size_ = 0;
  Vector observed_;
};

}  // namespace hindsight::hac

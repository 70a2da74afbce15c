#pragma once

#include <span>
#include <variant>
#include <vector>

#include <hindsight/hac/views/own_frame.h>
#include <hindsight/hac/views/place_cells.h>
#include <hindsight/hac/views/running_normalization.h>
#include <hindsight/hac/views/scaled.h>

namespace hindsight::hac {

// Each adds size() inputs, or reworks those before it. A view has them in this order.
using Feature =
    std::variant<ScaledState, ScaledGoal, WayToGoal, OwnFrame, RunningNormalization, PlaceCells>;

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
    for (const Feature& feature : features_) {
      if (const auto* found = std::get_if<Kind>(&feature)) return found;
    }
    return nullptr;
  }

  void encode(const Sight& sight, std::span<float> input) const;
  // Shows a training step to the features that adapt.
  void observe(const Sight& sight);

  void serialize(const Archive& archive, int state_size, int goal_size);

 private:
  // False if the features do not fit together.
  bool assemble();

  std::vector<Feature> features_;
  int size_ = 0;
  Vector observed_;
};

}  // namespace hindsight::hac

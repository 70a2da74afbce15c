#pragma once

#include <span>

#include <hindsight/hac/stack/space.h>

namespace hindsight::hac {

// How a Q network's outputs stand for discrete actions. The first is the state's value, and the
// others are advantages (Wang et al. 2016). A head has one for each combination of some of the
// action's numbers. Where the combinations are too many for one head, several add up (Tavakoli et
// al. 2018). Actions are given as an actor puts them out, in [-1, 1].
class ActionHeads {
 public:
  // `range` must outlive this.
  explicit ActionHeads(const ChoiceRange& range) : range_(&range) {}

  int outputs() const;

  // Writes the action of the highest value. With `noise`, each head chooses at random with the
  // chance `random_share`.
  void choose(std::span<const float> outputs, std::span<float> action, Random* noise = nullptr,
              double random_share = 0) const;
  float value(std::span<const float> outputs, std::span<const float> action) const;
  // Writes the gradient of `slope` × value() with respect to the outputs.
  void gradient(std::span<const float> action, float slope, std::span<float> gradient) const;

 private:
  struct Head {
    int first = 0;  // of the action's numbers
    int end = 0;
    int output = 1;  // its first
    int choices = 0;
  };

  int choices_of(int number) const;
  // It has no choices if `previous` was the last.
  Head after(const Head& previous) const;
  int choice_in(const Head& head, std::span<const float> action) const;

  const ChoiceRange* range_;
};

}  // namespace hindsight::hac

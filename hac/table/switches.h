#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <hindsight/common/support/archive.h>

namespace hindsight::hac {

// A number of the state that is no part of the goal and seldom changes, such as whether a key is
// held. The ways that are open may depend on it.
struct Switch {
  int index = 0;
  float rest = 0;  // its usual value; at any other it is flipped
};

// Gives each switch a bit of the *mode* when it is first seen flipped. One that keeps falling back
// before the body has got anywhere, as a bumper does, can open no way, and is dropped again.
class Switches {
 public:
  static constexpr int kMostAtOnce = 4;
  static constexpr int kMostBits = 16;  // those that were dropped included

  explicit Switches(std::span<const Switch> switches = {});

  bool empty() const { return entries_.empty(); }
  int mode(std::span<const float> state) const;

  // Shows it a step of `distance` cells. Gives the bits that it has dropped.
  int watch(std::span<const float> state, std::span<const float> next_state, float distance);

  void serialize(const Archive& archive, int state_size);

 private:
  // Policies and checkpoints store these bytes.
  struct Entry {
    Switch of;
    std::int32_t bit = 0;  // as a mask; 0 until it has one
    std::int32_t dropped = 0;
    float returns = 0;    // to rest, within an episode
    float travelled = 0;  // while it was flipped

    bool flipped(std::span<const float> state) const { return state[of.index] != of.rest; }
    bool counts() const { return bit != 0 && dropped == 0; }
  };

  std::int32_t free_bit() const;

  std::vector<Entry> entries_;
};

}  // namespace hindsight::hac

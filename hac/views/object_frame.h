#pragma once

#include <span>
#include <vector>

#include <hindsight/hac/views/sight.h>

namespace hindsight::hac {

// Places as seen from an object. In a plane the frame faces the goal, so a push looks the same in
// every direction. In space it keeps the world's axes: an object that is held at its goal would
// spin the frame, and a grip does not turn with it.
class ObjectFrame {
 public:
  // The sight's goal is one for the object, and it must outlive the frame. Its first `axes`
  // numbers are the object's place.
  ObjectFrame(const Sight& sight, int axes);

  // Each changes the first `axes` numbers of `place`.
  void from_world(std::span<float> place) const;
  void to_world(std::span<float> place) const;

 private:
  void turn(std::span<float> place, float sine) const;

  const Projection* object_;
  std::span<const float> state_;
  int axes_;
  float cosine_ = 1;
  float sine_ = 0;
};

// Where the effector and the goal lie in the object's frame, and where the effector lies from the
// object along the world's axes. Each is shown finely when near, and bounded when far.
struct AroundObject {
  std::vector<int> effector;
  float scale = 1;

  int size() const { return 3 * static_cast<int>(effector.size()); }
  void encode(const Sight& sight, std::span<float> input, int first) const;
  void serialize(const Archive& archive, int state_size, int goal_size);
};

}  // namespace hindsight::hac

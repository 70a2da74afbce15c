// Loads the policy that own_environment saved, and steers a boat with it from its own loop. The
// loop allocates nothing, which a counting operator new confirms.

#include <array>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <new>
#include <span>

#include <hindsight/hac/policy.h>

namespace {

long allocations = 0;

// Stands for the real motors and sensors.
void drive(std::span<const float> thrust, std::array<float, 4>& state) {
  for (int axis = 0; axis < 2; ++axis) {
    state[2 + axis] = 0.9F * state[2 + axis] + 0.1F * thrust[axis];
    state[axis] += 0.1F * state[2 + axis];
  }
  if (std::abs(state[1]) < 1) state[0] += 0.05F;
}

}  // namespace

void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

int main() {
  hindsight::hac::Policy policy = hindsight::hac::Policy::load("boat.safetensors");
  std::array<float, 4> state = {-1, -2, 0, 0};
  const std::array<float, 2> goal = {1, 2};
  const auto arrived = [&] { return std::hypot(state[0] - goal[0], state[1] - goal[1]) <= 0.3F; };

  allocations = 0;
  int steps = 0;
  policy.reset();  // at the start of each episode
  for (; steps < 200 && !arrived(); ++steps) drive(policy.act(state, goal), state);

  const long in_loop = allocations;
  std::cout << (arrived() ? "arrived" : "lost") << " after " << steps << " steps and " << in_loop
            << " allocations\n";
  return arrived() && in_loop == 0 ? 0 : 1;
}

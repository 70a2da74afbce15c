#pragma once

#include <hindsight/hac/stack/stack.h>

namespace hindsight::hac {

// Gives a new stack the latest steps in another's store, and has it learn from them before it acts.
void hand_over(const Stack& from, Stack& to);

}  // namespace hindsight::hac

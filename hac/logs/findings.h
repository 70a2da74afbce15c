#pragma once

#include <hindsight/hac/stack/stack.h>

namespace hindsight::hac {

// Adds what can be known of a stack that has learned from a log alone: how far its actions are
// from those in the episodes held out, and how much of its table is connected.
void add_findings(const Stack& stack, Summary& summary);

}  // namespace hindsight::hac

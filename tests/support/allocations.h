#pragma once

namespace hindsight::test {

// The allocations so far, on all threads, of a program that links count_allocations.
long allocations();

}  // namespace hindsight::test

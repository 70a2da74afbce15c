#pragma once

#include <stdexcept>

namespace hindsight {

// The caller's input is at fault: an option, a map, a file. The message says what to change.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// Training produced values that are not finite. The agent's weights are no longer usable.
class DivergenceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hindsight

#pragma once

#include <string>

#include <gmock/gmock.h>

#include <hindsight/common/support/error.h>

namespace hindsight::test {

// Matches a function that throws an InputError with `cause` in its message.
inline auto refused(const std::string& cause) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause));
}

}  // namespace hindsight::test

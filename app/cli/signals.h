#pragma once

#include <csignal>
#include <utility>
#include <vector>

namespace hindsight::app {

// While one lives, SIGINT, SIGTERM and SIGHUP only ask the work to stop, and a closed pipe or a
// limit on file sizes makes a write fail instead of ending the process.
class SignalScope {
 public:
  SignalScope();
  SignalScope(const SignalScope&) = delete;
  SignalScope& operator=(const SignalScope&) = delete;
  ~SignalScope();

  // The first signal that asked to stop, or 0.
  static int caught();

 private:
  std::vector<std::pair<int, struct sigaction>> previous_;
};

}  // namespace hindsight::app

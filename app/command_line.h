#pragma once

#include <memory>
#include <string>
#include <vector>

#include <hindsight/app/cli/console.h>
#include <hindsight/app/plan/run_request.h>

namespace hindsight::app {

// The `hindsight` program; `arguments` leave out its name. Returns the exit status and throws
// nothing. While it runs it handles SIGINT, SIGTERM and SIGHUP, and then restores the handlers.
// Tasks named gym:... need a `host`.
int run_command_line(const std::vector<std::string>& arguments,
                     const Stream& out = Stream::standard_output(),
                     const Stream& err = Stream::standard_error(), std::shared_ptr<Host> host = {});

}  // namespace hindsight::app

#pragma once

#include <span>

#include <hindsight/app/comparison.h>
#include <hindsight/app/plan/host.h>

namespace hindsight::app {

// Runs some of a comparison's jobs side by side, on as many threads as memory allows, or
// in as many of a host's processes.
// `keep_going` is called on the caller's thread some tens of times a second; once it says no, the
// runs under way are saved and the rest left. So they are when a job or `keep_going` throws.
JobTally run_jobs(const Comparison& comparison, std::span<const int> jobs, int threads,
                  const KeepGoing& keep_going);

}  // namespace hindsight::app

#pragma once

#include <functional>
#include <span>

#include <hindsight/app/comparison.h>

namespace hindsight::app {

struct JobTally {
  int finished = 0;
  int taken_by_others = 0;
  double steps = 0;  // of the runs that were started or continued
};

// Runs some of a comparison's jobs side by side, on as many threads as memory allows.
// `keep_going` is called on the caller's thread some tens of times a second; once it says no, the
// runs under way are saved and the rest left. So they are when a job or `keep_going` throws.
JobTally run_jobs(const Comparison& comparison, std::span<const int> jobs, int threads,
                  const std::function<bool(const JobTally&)>& keep_going);

}  // namespace hindsight::app

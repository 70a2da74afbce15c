#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <future>
#include <utility>
#include <vector>

#include <hindsight/app/compare/job_runner.h>
#include <hindsight/common/support/memory.h>
#include <hindsight/common/support/parallel.h>

namespace hindsight::app {
namespace {

struct Shared {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> stop = false;
  std::atomic<int> finished = 0;
  std::atomic<int> taken_by_others = 0;
  std::atomic<std::int64_t> steps = 0;

  JobTally tally() const { return {finished, taken_by_others, static_cast<double>(steps)}; }
};

class JobMonitor final : public Monitor {
 public:
  explicit JobMonitor(Shared& shared) : shared_(&shared) {}

  void on_pause(const Summary& so_far) override {
    shared_->steps += so_far.steps - std::exchange(steps_, so_far.steps);
  }
  bool interrupted() override { return shared_->stop; }

 private:
  Shared* shared_;
  std::int64_t steps_ = 0;
};

// Tells the other threads to stop when an exception leaves this one.
class StopOnError {
 public:
  explicit StopOnError(Shared& shared) : shared_(&shared) {}
  ~StopOnError() {
    if (std::uncaught_exceptions() > 0) shared_->stop = true;
  }

 private:
  Shared* shared_;
};

int jobs_that_fit(double job_bytes) {
  return static_cast<int>(
      std::clamp(0.8 * available_memory() / std::max(job_bytes, 1.0), 1.0, 1e6));
}

}  // namespace

JobTally run_jobs(const Comparison& comparison, std::span<const int> jobs, int threads,
                  const KeepGoing& keep_going) {
  if (jobs.empty()) return {};
  // More threads than cores would only stretch the seconds that are being compared.
  threads = std::clamp(threads, 1, available_cores());
  const int side_by_side =
      std::min({threads, static_cast<int>(jobs.size()), jobs_that_fit(comparison.job_bytes())});
  if (Host* host = comparison.host(); host != nullptr && side_by_side > 1) {
    return host->run_in_processes(comparison.folder(), jobs, side_by_side, keep_going);
  }
  Shared shared;
  const auto work = [&] {
    const StopOnError guard(shared);
    for (std::size_t index = 0; !shared.stop && (index = shared.next++) < jobs.size();) {
      JobMonitor monitor(shared);
      const auto status = comparison.run_job(jobs[index], monitor, threads / side_by_side);
      if (status == Comparison::Status::kFinished) ++shared.finished;
      if (status == Comparison::Status::kTakenByAnother) ++shared.taken_by_others;
    }
  };

  std::vector<std::future<void>> workers(side_by_side);
  const StopOnError guard(shared);
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) {
    while (worker.wait_for(std::chrono::milliseconds(40)) != std::future_status::ready) {
      if (!shared.stop && !keep_going(shared.tally())) shared.stop = true;
    }
    worker.get();
  }
  return shared.tally();
}

}  // namespace hindsight::app

#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <hindsight/app/plan/run_request.h>
#include <hindsight/app/report/report.h>
#include <hindsight/common/training/progress.h>

namespace hindsight::app {

struct Variation {
  std::string key;
  std::vector<std::string> values;
};

// The arms are every combination of the variations, and then the same for each baseline, which has
// its own number of levels.
struct ComparisonRequest {
  static constexpr int kMaxRuns = 100'000;
  static constexpr int kMaxArms = 1000;

  RunRequest run;                     // its seed is the first of each arm
  std::vector<Variation> variations;  // "levels" is one like any other
  std::vector<std::string> baselines;
  int seeds = 10;
};

struct Arm {
  std::string name;    // of its folders
  std::string label;   // for people: "3 levels, slip=0.2"
  TextOptions values;  // that set it apart
};

// What comparison.json holds.
struct ComparisonPlan {
  std::string title;
  std::int64_t first_seed = 0;
  int seeds = 0;
  double job_bytes = 0;  // the most memory that one run may need
  std::vector<Arm> arms;
};

// A row of summary.csv. Only finished runs count, and one that missed its target counts as taking
// forever (kNever).
struct ArmResult {
  Arm arm;
  int seeds = 0;  // finished
  int solved = 0;
  std::vector<std::int64_t> failed_seeds;
  std::vector<std::int64_t> diverged_seeds;  // among the failed
  int unfinished = 0;
  ComparisonFacts::Estimate steps;  // to the target
  ComparisonFacts::Estimate seconds;
  double success_rate = kUnknown;  // final, the mean over the seeds
};

// Arms × seeds in one folder. Planning, each job and gathering may happen in any process that
// sees the folder, in any order and any number of times:
//
//   const int jobs = Comparison::plan(request, folder).jobs();
//   Comparison::open(folder).run_job(job, monitor);  // for each job, anywhere
//   Comparison::open(folder).gather();
class Comparison {
 public:
  enum class Status { kFinished, kInterrupted, kTakenByAnother };

  // Checks every arm before it writes. In a folder with an earlier plan, seeds and arms may be
  // added, but an arm whose options have changed is an InputError.
  static Comparison plan(const ComparisonRequest& request, const std::filesystem::path& folder);
  // Jobs on an environment of the caller's own need that again, or its host; gathering does not.
  static Comparison open(const std::filesystem::path& folder, std::optional<AnyTask> own_task = {},
                         std::shared_ptr<Host> host = {});

  const std::filesystem::path& folder() const { return folder_; }
  const ComparisonPlan& planned() const { return plan_; }
  // Null unless it makes the environments.
  Host* host() const;
  // From planning.
  const std::vector<std::string>& notes() const { return notes_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  // Jobs go through the arms for one seed, then for the next.
  int jobs() const { return plan_.seeds * static_cast<int>(plan_.arms.size()); }
  std::filesystem::path run_folder(int job) const;
  bool finished(int job) const;
  // Roughly the most memory that a job needs, where that can be large; known after planning.
  double job_bytes() const { return plan_.job_bytes; }

  // Starts or continues one run, unless it is finished. A run that diverges is finished, and
  // failed. Several threads may call this at once.
  Status run_job(int job, Monitor& monitor, int threads = 1) const;

  // Writes summary.csv and report.html from the runs that are finished.
  std::vector<ArmResult> gather() const;

 private:
  const Arm& arm_of(int job) const { return plan_.arms[job % plan_.arms.size()]; }
  std::int64_t seed_of(int job) const;
  std::filesystem::path plan_file(const Arm& arm) const;
  void check_belongs(int job, RunRequest planned) const;

  std::filesystem::path folder_;
  ComparisonPlan plan_;
  std::optional<AnyTask> own_task_;
  std::shared_ptr<Host> host_;
  std::vector<std::string> notes_;
  std::vector<std::string> warnings_;
};

}  // namespace hindsight::app

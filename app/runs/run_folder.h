#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <span>
#include <string_view>

#include <hindsight/app/plan/catalogue.h>
#include <hindsight/common/support/archive.h>
#include <hindsight/common/support/error.h>

namespace hindsight::app {

inline constexpr std::string_view kConfigFile = "config.toml";
inline constexpr std::string_view kPolicyFile = "policy.safetensors";
inline constexpr std::string_view kCheckpointFile = "checkpoint";
inline constexpr std::string_view kProgressFile = "progress.csv";
inline constexpr std::string_view kResultFile = "result.json";
inline constexpr std::string_view kReportFile = "report.html";
inline constexpr std::string_view kEnvironmentFile = "environment.json";  // of a run from Python
inline constexpr std::string_view kComparisonFile = "comparison.json";
inline constexpr std::string_view kSummaryFile = "summary.csv";

// Another writer has the folder, or had it first.
class FolderTaken : public InputError {
 public:
  using InputError::InputError;
};

// The right to write to a folder, against other processes and threads alike. The system takes it
// back from a process that dies.
class FolderLock {
 public:
  enum class IfHeld { kRefuse, kWait };

  explicit FolderLock(const std::filesystem::path& folder, IfHeld if_held = IfHeld::kRefuse);
  FolderLock(FolderLock&& other) noexcept;
  FolderLock& operator=(FolderLock&&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

// Tells a folder from all others, and from itself after another save.
struct FolderStamp {
  std::filesystem::path folder;
  std::filesystem::file_time_type config;
  std::filesystem::file_time_type checkpoint;

  static FolderStamp of(const std::filesystem::path& folder);

  bool operator==(const FolderStamp&) const = default;
};

// Refuses a path that is not a folder, or a folder that holds any of `names`.
void refuse_if_holding(const std::filesystem::path& folder,
                       std::initializer_list<std::string_view> names);
// The same for the files of a run or a comparison.
void refuse_if_used(const std::filesystem::path& folder);

// Starts a run's folder with `files`, config.toml last. A new folder appears with all of them or
// not at all. One that exists may hold other things, but none of a run's files.
FolderLock create_run_folder(const std::filesystem::path& folder,
                             std::span<const Attachment> files);

// Makes a folder and its parents; one that may not be made is an InputError.
void make_folder(const std::filesystem::path& folder);

// A stored file of options, with the environment.json that lies beside it.
RunRequest read_stored_request(const std::filesystem::path& config);

// The options of the run in `folder`; an InputError if there is none.
RunRequest read_run_config(const std::filesystem::path& folder);

// The fingerprint of the task that the run in `folder` was trained on; empty if it has none.
TextOptions read_fingerprint(const std::filesystem::path& folder);

// The options that a checkpoint was trained with; see RunPlan::identity().
void serialize_identity(const Archive& checkpoint, TextOptions& identity);

// Moves the files of the run in `folder`, and no others, to a new "earlier-N" inside it.
std::filesystem::path set_run_aside(const std::filesystem::path& folder);

// Reserves "<parent>/<name>-1", or the first such number that is free.
std::filesystem::path numbered_folder(const std::filesystem::path& parent, std::string_view name);

// Writes each file atomically, in order.
void write_files(const std::filesystem::path& folder, std::span<const Attachment> files);

}  // namespace hindsight::app

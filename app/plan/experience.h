#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <hindsight/app/plan/run_request.h>
#include <hindsight/common/options/option.h>

namespace hindsight::app {

// Whether a task's name is that of a log: a file of a known kind, or a Minari dataset's folder.
bool names_log(const std::filesystem::path& task);

// So that a run finds the file from any working folder.
std::string whole_path(const Assignment& file);

// The options `data` and `start_from`: what a run learns from besides its own steps.
class Experience {
 public:
  void declare(OptionTable& table);

  // Once the options are set. It makes their paths absolute, and reads nothing.
  void locate(const RunRequest& asked);
  // Reads them into a task that is to be trained on.
  void add_to(AnyTask& task);

  // Of the task's log, or "none". Empty before add_to().
  const std::string& checksum() const { return checksum_; }

 private:
  static constexpr std::string_view kNone = "none";

  std::string data_{kNone};
  std::string start_from_{kNone};
  std::shared_ptr<Host> host_;
  std::optional<std::filesystem::path> own_checkpoint_;
  std::string checksum_;
};

}  // namespace hindsight::app

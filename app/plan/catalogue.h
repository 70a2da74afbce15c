#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <hindsight/app/plan/run_request.h>
#include <hindsight/app/report/scene.h>
#include <hindsight/common/options/option.h>
#include <hindsight/common/training/agent.h>
#include <hindsight/hierq/grid.h>

namespace hindsight::app {

// A file that a run keeps beside its config.toml, so that its folder needs nothing outside.
struct Attachment {
  std::string name;  // relative to the folder
  std::string contents;
};

struct LoadedTask {
  AnyTask task;
  std::string title;               // such as "point-maze, medium"; by default the task's name
  std::vector<std::string> notes;  // for the start of a run, such as how the map was read
  Scene scene;
  std::vector<Attachment> attachments;
  // What config.toml calls the task, if not by its name: an attachment, for a task from a file.
  std::string stored_as;
  // Empty where a task takes no scenarios.
  std::function<hierq::ScenarioTask(std::span<const ScenarioRow>)> scenario;
  // Of a host's environment: the text of environment.json, with what `agent` has measured.
  std::function<std::string(const Agent* agent)> describe;
};

// Makes one kind of task from its own options.
class TaskSource {
 public:
  virtual ~TaskSource() = default;

  virtual void declare(OptionTable& /*table*/) {}
  // Called once, after the options are set; `asked` tells where they came from. It leaves them as
  // config.toml should have them: an option that named a file now names its attachment.
  virtual LoadedTask load(const RunRequest& asked) = 0;
};

struct TaskEntry {
  std::string_view name;
  std::string_view learner;  // the default; see learners.h
  std::string_view summary;
  std::unique_ptr<TaskSource> (*make)();
};

std::span<const TaskEntry> task_catalogue();

// An unknown name is an InputError with a suggestion.
const TaskEntry& find_task(std::string_view name);

}  // namespace hindsight::app

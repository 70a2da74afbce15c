#include <algorithm>
#include <array>
#include <new>

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <hindsight/app/plan/option_reference.h>
#include <hindsight/app/plan/run_plan.h>
#include <hindsight/common/support/error.h>
#include <hindsight/common/support/text.h>

namespace hindsight::app {
namespace {

// Marks, in config.toml, a task that is not in the catalogue.
constexpr std::string_view kOwn = "own:";

TaskTerms& terms_of(AnyTask& task) {
  return std::visit([](TaskTerms& terms) -> TaskTerms& { return terms; }, task);
}

// Adds to an InputError from `action` where the assignment was written.
template <class Action>
void located(const Assignment& assignment, const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    if (assignment.file.empty()) throw;
    throw InputError(
        fmt::format("{}, line {}: {}", assignment.file.string(), assignment.line, error.what()));
  }
}

std::vector<std::pair<std::string_view, std::string_view>> named_values(std::string_view text) {
  std::vector<std::pair<std::string_view, std::string_view>> values;
  for (std::string_view line : text::words(text, "\n")) {
    line = text::trim(line.substr(0, line.find("  #")));
    const std::size_t sign = line.find(" = ");
    if (sign != line.npos) values.emplace_back(line.substr(0, sign), line.substr(sign + 3));
  }
  return values;
}

}  // namespace

void RunOptions::declare(OptionTable& table) {
  table.add("learner", learner, "hierq or hac, as the task needs, or a baseline");
  table.add("save_seconds", save_seconds, Range::closed(0, 1e9),
            "Seconds between checkpoints; by default 2, or 50 times what a save takes");
}

RunPlan::RunPlan(const RunRequest& asked) {
  table_.add("task", task_name_, "The task");
  choose_task(asked);
  options_.declare(table_);
  budget_.declare(table_);
  run_options_.declare(table_);
  choose_learner(asked);
  for (const Assignment& assignment : asked.assignments()) {
    if (assignment.key != "task" && assignment.key != "learner") assign(assignment);
  }

  if (entry_ != nullptr) {
    task_ = source_->load(asked);
    if (task_.stored_as.empty()) {
      terms_of(task_.task).name = entry_->name;
    } else {
      task_name_ = task_.stored_as;
    }
  }
  if (task_.title.empty()) task_.title = terms().name;
  note_choices(asked);
  chosen_.set(Assignment{"task", task_name_});
}

void RunPlan::note_choices(const RunRequest& asked) {
  for (Assignment assignment : asked.assignments()) {
    assignment.by_default |= assignment.value == "auto";
    chosen_.set(std::move(assignment));
  }
  chosen_.erase_defaults();
}

void RunPlan::choose_task(const RunRequest& asked) {
  const Assignment* named = asked.find("task");
  if (asked.own_task) {
    if (named != nullptr && !named->value.starts_with(kOwn)) {
      throw InputError(
          fmt::format("the task is the built-in {}, so give no environment", named->value));
    }
    task_.task = *asked.own_task;
    task_name_ = std::string(kOwn) + terms().name;
    return;
  }
  if (named == nullptr) throw InputError("name a task; `hindsight tasks` lists them");
  located(*named, [&] {
    if (named->value.starts_with(kOwn)) {
      throw InputError(fmt::format(
          "{} is an environment from Python or C++, and only a program that has it can run it; "
          "in Python, use hindsight.load_agent(folder, env)",
          named->value.substr(kOwn.size())));
    }
    entry_ = &find_task(named->value);
  });
  task_name_ = entry_->name;
  source_ = entry_->make();
  source_->declare(table_);
}

void RunPlan::choose_learner(const RunRequest& asked) {
  const std::string_view own = std::holds_alternative<hierq::Task>(task_.task) ? "hierq" : "hac";
  const LearnerEntry* learner = &find_learner(entry_ != nullptr ? entry_->learner : own);
  if (const Assignment* named = asked.find("learner"); named && named->value != "auto") {
    located(*named, [&] {
      const LearnerEntry& chosen = find_learner(named->value);
      if (chosen.tabular != learner->tabular) {
        throw InputError(fmt::format("{} takes {} tasks, and {} is not one", chosen.name,
                                     chosen.tabular ? "discrete" : "continuous", task_name_));
      }
      learner = &chosen;
    });
  }
  run_options_.learner = learner->name;
  if (learner->baseline_levels > 0) options_.levels = learner->baseline_levels;
  if (const Assignment* preset = asked.find("preset")) assign(*preset);
  learner_ = learner->make(options_.preset);
  learner_->declare(table_);
}

void RunPlan::assign(const Assignment& assignment) const {
  located(assignment, [&] {
    if (table_.find(assignment.key) == nullptr) refuse_if_foreign(assignment.key);
    table_.set(assignment.key, assignment.value);
  });
}

void RunPlan::refuse_if_foreign(const std::string& key) const {
  std::vector<std::string> owners;
  for (const OptionGroup& group : option_groups()) {
    if (group.find(key) != nullptr) owners.push_back(group.owner);
  }
  if (owners.empty()) return;
  throw InputError(fmt::format("{} does not apply to {} with {}; it is an option of {}", key,
                               task_name_, run_options_.learner, fmt::join(owners, " and ")));
}

const TaskTerms& RunPlan::terms() const {
  return std::visit([](const TaskTerms& terms) -> const TaskTerms& { return terms; }, task_.task);
}

NewAgent RunPlan::make_agent() {
  NewAgent made;
  try {
    made = learner_->make_agent(task_.task, options_);
  } catch (const std::bad_alloc&) {
    throw InputError(
        "these options need more memory than this process can get; choose fewer levels, or a "
        "smaller replay or network");
  }
  const std::optional<int> threads = options_.threads;
  options_ = made.agent->options();
  options_.threads = threads;
  budget_ = budget_.resolved(made.agent->terms());
  return made;
}

void RunPlan::change(const TextOptions& options, const TaskTerms& terms) {
  Budget budget = budget_;
  RunOptions run_options = run_options_;
  OptionTable table;
  budget.declare(table);
  run_options.declare(table);
  RunRequest changes;
  changes.set(options);
  // A bound on paths belongs to the target that it came with.
  if (changes.find("target_success") != nullptr && changes.find("target_path_ratio") == nullptr) {
    changes.set(Assignment{"target_path_ratio", "auto"});
  }
  for (const Assignment& change : changes.assignments()) {
    if (table_.find(change.key) == nullptr) assign(change);  // which says why it is unknown
    if (table.find(change.key) == nullptr || !may_change(change.key)) {
      throw InputError(change.key + " cannot change once a run has begun");
    }
    table.set(change.key,
              change.key == "max_seconds" && change.value == "auto" ? "none" : change.value);
  }
  budget_ = budget.resolved(terms);
  run_options_ = run_options;
  note_choices(changes);
}

Evaluation RunPlan::evaluate(const std::filesystem::path& policy, const EvaluationRequest& request,
                             const AnyTask* other) const {
  return learner_->evaluate(policy, other != nullptr ? *other : task_.task, request,
                            *options_.resolved(terms()).threads);
}

std::string RunPlan::identity() const {
  std::string text;
  for (const Option& option : table_.options()) {
    if (!may_change(option.name)) text += fmt::format("{} = {}\n", option.name, option.text());
  }
  for (const Attachment& file : task_.attachments) {
    text += fmt::format("the checksum of {} = {:016x}\n", file.name,
                        XXH3_64bits(file.contents.data(), file.contents.size()));
  }
  return text;
}

bool may_change(std::string_view key) {
  constexpr std::array<std::string_view, 7> kKeys = {
      "max_steps", "max_seconds",  "target_success", "target_path_ratio",
      "threads",   "save_seconds", "max_memory"};
  return std::ranges::find(kKeys, key) != kKeys.end();
}

std::string first_difference(std::string_view now, std::string_view before) {
  const auto earlier = named_values(before);
  for (const auto& [name, value] : named_values(now)) {
    for (const auto& [old_name, old_value] : earlier) {
      if (name != old_name || value == old_value) continue;
      return fmt::format("{} is {}, but was {}", name, value, old_value);
    }
  }
  return "";
}

}  // namespace hindsight::app

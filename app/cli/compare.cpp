#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <hindsight/app/cli/commands.h>
#include <hindsight/app/cli/signals.h>
#include <hindsight/app/compare/job_runner.h>
#include <hindsight/app/runs/json.h>
#include <hindsight/app/runs/run_folder.h>
#include <hindsight/common/support/parallel.h>
#include <hindsight/common/support/text.h>

namespace hindsight::app {
namespace {

// Index 0 and index `count` are the same shard, so job arrays may count from 0 or from 1.
struct Shard {
  int index = 0;
  int count = 1;
};

Shard parse_shard(const std::optional<std::string>& text) {
  if (!text) return {};
  const std::size_t slash = text->find('/');
  if (slash == std::string::npos) {
    throw InputError(fmt::format("--shard is {}; expected I/N, such as 2/8", *text));
  }
  const int count =
      whole_number("N of --shard", text->substr(slash + 1), 1, ComparisonRequest::kMaxRuns);
  return {whole_number("I of --shard", text->substr(0, slash), 0, count) % count, count};
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items;
  for (const std::string_view item : text::words(text, ",")) items.emplace_back(text::trim(item));
  return items;
}

int threads_of(const RunRequest& asked) {
  Options options;
  OptionTable table;
  options.declare(table);
  if (const Assignment* given = asked.find("threads")) table.set(given->key, given->value);
  return options.threads.value_or(available_cores());
}

ComparisonRequest request_of(const Invocation& call) {
  ComparisonRequest request{call.request()};
  RunRequest& asked = request.run;
  for (const std::string& names : call.arguments.baselines) {
    for (std::string& name : split_list(names)) request.baselines.push_back(std::move(name));
  }
  for (const std::string& text : call.arguments.variations) {
    const auto [key, values] = split_assignment("--vary", text);
    const Assignment* given = asked.find(option_name(key));
    if (given != nullptr && given->file.empty()) throw InputError(key + " is both set and varied");
    asked.erase(option_name(key));
    request.variations.push_back({key, split_list(values)});
  }
  if (const Assignment* levels = asked.find("levels")) {
    request.variations.push_back({"levels", split_list(levels->value)});
  }
  if (const Assignment* seeds = asked.find("seeds")) {
    request.seeds = whole_number("seeds", seeds->value, 1, ComparisonRequest::kMaxRuns);
    asked.erase("seeds");
  }
  return request;
}

// Each shard gets an equal share of each arm, as arms differ in cost.
std::vector<int> unfinished_jobs(const Comparison& comparison, const Shard& shard) {
  const int arms = static_cast<int>(comparison.planned().arms.size());
  std::vector<int> jobs;
  for (int job = 0; job < comparison.jobs(); ++job) {
    const int place = job % arms * comparison.planned().seeds + job / arms;
    if (place % shard.count == shard.index && !comparison.finished(job)) jobs.push_back(job);
  }
  return jobs;
}

std::string with_interval(const ComparisonFacts::Estimate& estimate, std::string (*text)(double)) {
  if (std::isnan(estimate.low) || estimate.low == kNever) return text(estimate.interquartile_mean);
  return fmt::format("{} [{}, {}]", text(estimate.interquartile_mean), text(estimate.low),
                     text(estimate.high));
}

std::string table_of(const std::vector<ArmResult>& results) {
  using Row = std::array<std::string, 7>;
  std::vector<Row> rows = {
      {"", "", "steps", "", "time", "", "final"},
      {"arm", "solved", "median", "IQM [95%]", "median", "IQM [95%]", "success"}};
  for (const ArmResult& result : results) {
    const bool no_target = std::isnan(result.steps.median);
    rows.push_back({result.arm.label,
                    no_target ? "-" : fmt::format("{}/{}", result.solved, result.seeds),
                    short_count(result.steps.median), with_interval(result.steps, short_count),
                    short_seconds(result.seconds.median),
                    with_interval(result.seconds, short_seconds), percent(result.success_rate)});
  }
  std::array<std::size_t, 7> widths{};
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      text += fmt::format("{:{}}  ", row[i], widths[i]);
    text += row.back() + "\n";
  }
  return text;
}

void tell_results(const Invocation& call, const Comparison& comparison,
                  const std::vector<ArmResult>& results) {
  call.say(table_of(results));
  for (const ArmResult& result : results) {
    const std::string& label = result.arm.label;
    if (!result.failed_seeds.empty()) {
      call.say(fmt::format("{}: failed seeds {}", label, fmt::join(result.failed_seeds, ", ")));
    }
    if (!result.diverged_seeds.empty()) {
      call.say(
          fmt::format("{}: of those, {} diverged", label, fmt::join(result.diverged_seeds, ", ")));
    }
    if (result.unfinished > 0) {
      call.say(fmt::format("{}: {} left out, as other processes are still at work", label,
                           counted(result.unfinished, "run")));
    }
  }
  call.say("Table:  " + (comparison.folder() / kSummaryFile).string());
  call.say("Report: " + (comparison.folder() / kReportFile).string());
}

void carry_out(const Invocation& call, const Comparison& comparison, const Shard& shard,
               int threads) {
  const std::vector<int> jobs = unfinished_jobs(comparison, shard);
  const ComparisonPlan& plan = comparison.planned();
  std::vector<std::string> notes = comparison.notes();
  notes.push_back(fmt::format("{} of {}: {} to do{}", counted(std::ssize(plan.arms), "arm"),
                              counted(plan.seeds, "seed"), counted(std::ssize(jobs), "run"),
                              call.arguments.shard ? " in this shard" : ""));
  call.introduce(fmt::format("Comparing on {} in {}", plan.title, comparison.folder().string()),
                 notes, comparison.warnings());

  StatusLine line(call.err);
  const Stopwatch clock;
  const JobTally tally = run_jobs(comparison, jobs, threads, [&](const JobTally& so_far) {
    if (line.due()) {
      line.show(static_cast<double>(so_far.finished) / jobs.size(),
                fmt::format("{} of {} runs, {} steps, {}", so_far.finished, jobs.size(),
                            short_count(so_far.steps), short_seconds(clock.seconds())));
    }
    return SignalScope::caught() == 0;
  });
  line.clear();

  std::vector<ArmResult> results;
  if (SignalScope::caught() != 0) {
    call.say(fmt::format("Interrupted after {} of {} runs, and saved. Repeat the command to go on.",
                         tally.finished, jobs.size()));
  } else if (call.arguments.shard) {
    call.say(
        fmt::format("Finished {} of {} runs. Repeat the command without --shard to gather all.",
                    tally.finished, jobs.size()));
  } else {
    results = comparison.gather();
    tell_results(call, comparison, results);
  }
  if (call.arguments.json) call.out.write(comparison_json(comparison, results));
}

}  // namespace

void compare(const Invocation& call) {
  const Shard shard = parse_shard(call.arguments.shard);
  const ComparisonRequest request = request_of(call);
  const int threads = threads_of(request.run);
  carry_out(call, Comparison::plan(request, *call.arguments.out), shard, threads);
}

void resume_comparison(const Invocation& call) {
  const RunRequest changes = call.request();
  for (const Assignment& change : changes.assignments()) {
    if (change.key == "threads") continue;
    throw InputError(change.key + " cannot change once a comparison has begun");
  }
  carry_out(call, Comparison::open(call.arguments.run, {}, call.host), {}, threads_of(changes));
}

}  // namespace hindsight::app

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <system_error>

#include <fmt/format.h>

#include <hindsight/app/cli/commands.h>
#include <hindsight/app/cli/signals.h>
#include <hindsight/app/plan/run_plan.h>
#include <hindsight/app/report/picture.h>
#include <hindsight/app/runs/json.h>
#include <hindsight/app/runs/run_folder.h>
#include <hindsight/app/runs/trace_json.h>

namespace hindsight::app {
namespace {

namespace fs = std::filesystem;

// A file that is streamed, since it may be large or a pipe. It is opened at its first line, so an
// evaluation that is refused leaves an older file as it was.
class LineFile {
 public:
  // `taken` are files that it must not replace.
  LineFile(const std::optional<std::string>& path, const std::vector<fs::path>& taken) {
    if (!path) return;
    path_ = *path;
    for (const fs::path& other : taken) {
      if (fs::weakly_canonical(fs::absolute(other)) != fs::weakly_canonical(fs::absolute(path_)))
        continue;
      throw InputError(fmt::format("writing to {} would overwrite {}", *path, other.string()));
    }
  }

  void write(const std::string& line) {
    if (!file_.is_open()) file_.open(path_, std::ios::binary);
    if (!file_.is_open()) {
      throw InputError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
    }
    file_ << line;
    check();
  }

  void close() {
    if (file_.is_open()) file_.close();
    check();
  }

 private:
  void check() const {
    if (file_) return;
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }

  fs::path path_;
  std::ofstream file_;
};

// Keeps the longest of the first few successes, or else the first episode.
class EpisodeToShow {
 public:
  void offer(const Trace& trace) {
    constexpr int kCandidates = 10;
    const bool candidate = trace.success && ++successes_ <= kCandidates;
    if (!best_ || (candidate && (!best_->success || trace.states.size() > best_->states.size()))) {
      best_ = trace;
    }
  }

  const std::optional<Trace>& best() const { return best_; }

 private:
  std::optional<Trace> best_;
  int successes_ = 0;
};

std::vector<fs::path> files_in_use(const fs::path& folder, const RunPlan& plan,
                                   const Arguments& arguments) {
  std::vector<fs::path> files;
  for (const std::string_view name : {kConfigFile, kPolicyFile, kCheckpointFile, kProgressFile,
                                      kResultFile, kReportFile, kEnvironmentFile}) {
    files.push_back(folder / name);
  }
  for (const Attachment& file : plan.task().attachments) files.push_back(folder / file.name);
  if (arguments.scenario) files.emplace_back(*arguments.scenario);
  return files;
}

void check_task(const fs::path& folder, const RunPlan& plan) {
  const std::string change = first_difference(plan.fingerprint(), read_fingerprint(folder));
  if (change.empty()) return;
  throw InputError(
      fmt::format("the task in {} has changed: {} in training; undo that, or if it is meant, "
                  "delete its trained_on line from config.toml",
                  folder.string(), change));
}

void tell_outcome(const Invocation& call, const Evaluation& evaluation, int skipped) {
  const std::optional<double> ratio = evaluation.path_ratio();
  call.say(fmt::format("Success in {}, {:.1f} steps on average{}.",
                       share_of_episodes(evaluation.success_rate(), evaluation.episodes()),
                       evaluation.mean_steps(),
                       ratio ? fmt::format(", paths {:.2f} times the shortest", *ratio) : "") +
           visits_to_goal(evaluation.success_rate(), evaluation.touched_rate(),
                          evaluation.started_solved()));
  if (evaluation.timeout_rate() + evaluation.crash_rate() > 0) {
    call.say(fmt::format("Failures: {} at the time limit, and {} sooner, as by a crash or a fall.",
                         percent(evaluation.timeout_rate()), percent(evaluation.crash_rate())));
  }
  if (skipped > 0) {
    call.say(
        fmt::format("Skipped {} of the scenario that cannot be run.", counted(skipped, "row")));
  }
  if (evaluation.unstable_episodes() > 0) {
    call.say(fmt::format("The simulation became unstable in {}; they count as failures.",
                         counted(evaluation.unstable_episodes(), "episode")));
  }
}

}  // namespace

void evaluate(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const bool names_policy =
      fs::path(arguments.run).extension() == ".safetensors" && fs::is_regular_file(arguments.run);
  const fs::path policy =
      names_policy ? fs::path(arguments.run) : fs::path(arguments.run) / kPolicyFile;
  const fs::path folder = policy.parent_path();

  RunRequest asked = read_run_config(folder);
  asked.host = call.host;
  asked.erase("threads");
  asked.set(call.options());
  std::optional<int> episodes;
  if (const Assignment* given = asked.find("episodes")) {
    episodes = whole_number(given->key, given->value, 1, kMaxEpisodes);
    asked.erase("episodes");
  }
  const RunPlan plan(asked);
  check_task(folder, plan);
  const Scene& scene = plan.task().scene;

  EvaluationRequest request{.episodes = episodes.value_or(plan.terms().costly ? 100 : 1000),
                            .seed = static_cast<std::uint64_t>(plan.options().seed),
                            .interrupted = [] { return SignalScope::caught() != 0; }};
  std::optional<AnyTask> scenario_task;
  int skipped = 0;
  if (arguments.scenario) {
    if (!plan.task().scenario) {
      throw InputError(fmt::format("--scen applies to grids, not to {}", plan.terms().name));
    }
    const hierq::ScenarioTask scenario = plan.task().scenario(read_scenario(*arguments.scenario));
    scenario_task = scenario.task;
    request.episodes = episodes.value_or(scenario.episodes);
    skipped = static_cast<int>(scenario.skipped.size());
    for (const std::string& reason : scenario.skipped) call.say("Skipping " + reason + ".");
  }

  std::vector<fs::path> taken = files_in_use(folder, plan, arguments);
  taken.push_back(policy);
  LineFile traces(arguments.trace, taken);
  if (arguments.trace) taken.emplace_back(*arguments.trace);
  LineFile transitions(arguments.transitions, taken);
  EpisodeToShow to_show;
  if (arguments.trace || arguments.show) {
    request.on_trace = [&](const Trace& trace) {
      if (arguments.trace) traces.write(trace_line(scene, trace));
      to_show.offer(trace);
    };
  }
  if (arguments.transitions) {
    request.rules = plan.options().rules();
    request.on_transition = [&](int episode, const Transition& transition) {
      transitions.write(transition_line(scene, episode, transition));
    };
  }

  const Evaluation evaluation =
      plan.evaluate(policy, request, scenario_task ? &*scenario_task : nullptr);
  traces.close();
  transitions.close();
  if (arguments.show && to_show.best()) {
    const Stream& stream = call.results();
    const char* const no_colour = std::getenv("NO_COLOR");
    const bool colour = stream.terminal && (no_colour == nullptr || *no_colour == '\0');
    stream.write(text_picture(scene, *to_show.best(), {stream.columns, colour}));
  }
  if (evaluation.episodes() < request.episodes) call.say("Interrupted.");
  tell_outcome(call, evaluation, skipped);
  if (!arguments.json) return;
  call.out.write(
      evaluation_json(evaluation, plan.task().scenario ? std::optional(skipped) : std::nullopt));
}

}  // namespace hindsight::app

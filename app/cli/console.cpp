#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <system_error>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <hindsight/app/cli/console.h>
#include <hindsight/common/training/evaluation.h>

namespace hindsight::app {
namespace {

Stream stream_of(std::FILE* file, std::function<void(std::string_view)> write) {
  Stream stream{std::move(write), ::isatty(::fileno(file)) != 0};
  winsize size{};
  if (::ioctl(::fileno(file), TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    stream.columns = size.ws_col;
  }
  return stream;
}

bool put(std::FILE* file, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
}

// Three digits, for a value under 1000.
std::string three_digits(double value) {
  return fmt::format("{:.{}f}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
}

}  // namespace

Stream Stream::standard_output() {
  return stream_of(stdout, [](std::string_view text) {
    // A reader that has seen enough, such as `head`, is no failure.
    if (put(stdout, text) || errno == EPIPE) return;
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  });
}

// A lost line of progress is no reason to stop a run.
Stream Stream::standard_error() {
  return stream_of(stderr, [](std::string_view text) { put(stderr, text); });
}

bool StatusLine::due() const {
  const double wait = stream_.terminal ? 0.1 : std::clamp(shown_at_ / 8, 1.0, 60.0);
  return clock_.seconds() >= shown_at_ + wait;
}

void StatusLine::show(double fraction, std::string_view text) {
  shown_at_ = clock_.seconds();
  if (!stream_.terminal) return stream_.write(fmt::format("{}\n", text));

  // A line that wrapped could not be redrawn.
  const int room = std::max(stream_.columns - 1, 1);
  const int cells = std::clamp(room - static_cast<int>(text.size()) - 3, 0, 24);
  const int full = static_cast<int>(std::clamp(fraction, 0.0, 1.0) * cells);
  std::string line(text);
  if (cells >= 5) line = fmt::format("[{:#<{}}{:.<{}}] {}", "", full, "", cells - full, text);
  width_ = std::min<std::size_t>(std::max(line.size(), width_), room);
  line.resize(width_, ' ');
  stream_.write("\r" + line);
}

void StatusLine::clear() {
  if (width_ > 0) stream_.write(fmt::format("\r{:{}}\r", "", std::exchange(width_, 0)));
}

ProgressMonitor::ProgressMonitor(Stream stream, const Budget& budget)
    : line_(std::move(stream)), budget_(budget) {}

void ProgressMonitor::on_pause(const Summary& so_far) {
  if (!line_.due()) return;
  show(so_far, short_count(static_cast<double>(so_far.steps) / so_far.train_seconds) + " steps/s");
}

void ProgressMonitor::on_evaluating(const Summary& so_far) {
  if (line_.due()) show(so_far, "evaluating");
}

void ProgressMonitor::show(const Summary& so_far, std::string_view activity) {
  const auto steps = static_cast<double>(so_far.steps);
  const auto most = static_cast<double>(budget_.max_steps.value_or(so_far.steps));
  line_.show(std::max(steps / most, clock_.seconds() / budget_.max_seconds),
             fmt::format("{} of {} steps, success {}, {}, {}", short_count(steps),
                         short_count(most), success_, activity, short_seconds(clock_.seconds())));
}

void ProgressMonitor::on_validation(const Progress& progress) {
  success_ = percent(progress.success_rate);
}

std::string short_count(double count) {
  if (!std::isfinite(count)) return std::isnan(count) ? "-" : "never";
  if (count < 999.5) return fmt::format("{:.0f}", count);
  for (const char* const unit : {"k", "M", "G"}) {
    count /= 1000;
    if (count < 999.5) return three_digits(count) + unit;
  }
  return fmt::format("{:.0f}T", count / 1000);
}

std::string short_seconds(double seconds) {
  if (!std::isfinite(seconds)) return short_count(seconds);
  if (seconds < 0.9995) return three_digits(seconds * 1000) + " ms";
  if (seconds < 120) return three_digits(seconds) + " s";
  if (seconds < 7200) return three_digits(seconds / 60) + " min";
  return three_digits(seconds / 3600) + " h";
}

std::string percent(double share) {
  return std::isnan(share) ? "-" : fmt::format("{:.1f}%", 100 * share);
}

std::string share_of_episodes(double share, int episodes) {
  const RateInterval interval = rate_interval(share * episodes, episodes);
  return fmt::format("{} of {} (95% interval {} to {})", percent(share),
                     counted(episodes, "episode"), percent(interval.low), percent(interval.high));
}

std::string visits_to_goal(double success_rate, double touched_rate, int started_solved) {
  std::string text;
  if (touched_rate > success_rate) {
    text += fmt::format("\nThat is at the last step; {} touched the goal.", percent(touched_rate));
  }
  if (started_solved == 0) return text;
  return fmt::format("{}\n{} began at the goal.", text, counted(started_solved, "episode"));
}

std::string describe(const Summary& summary, const Budget& budget) {
  if (summary.offline) {
    return fmt::format("{} {} ({}).\n{}\nThere is no success rate without an environment.",
                       summary.interrupted ? "Interrupted after" : "Learned from the log in",
                       counted(summary.steps, "update"), short_seconds(summary.train_seconds),
                       summary.message);
  }
  std::string text =
      fmt::format("{} {} ({}, {} of training).",
                  summary.interrupted               ? "Interrupted after"
                  : summary.solved                  ? "Solved in"
                  : budget.target_success != kNever ? "Not solved: the target was missed after"
                                                    : "Trained for",
                  counted(summary.steps, "step"), counted(summary.episodes, "episode"),
                  short_seconds(summary.train_seconds));
  if (summary.interrupted) return text;
  if (!summary.message.empty()) text += fmt::format("\nWhy it fell short: {}.", summary.message);
  if (!summary.takeover.empty()) text += fmt::format("\nAfter a stall, {}.", summary.takeover);
  if (summary.policy_steps < summary.steps) {
    text += fmt::format("\nThe policy is the best that was validated, from after {}.",
                        counted(summary.policy_steps, "step"));
  }
  if (summary.success_rate) {
    text += fmt::format("\nSuccess on new episodes: {}{}.",
                        share_of_episodes(*summary.success_rate, summary.test_episodes),
                        summary.path_ratio ? fmt::format(", with paths {:.2f} times the shortest",
                                                         *summary.path_ratio)
                                           : "");
    text += visits_to_goal(*summary.success_rate, summary.touched_rate.value_or(0),
                           summary.started_solved);
  } else {
    text += "\nThere is no success rate, as max_seconds left no time to measure one.";
  }
  if (summary.unstable_episodes > 0) {
    text +=
        fmt::format("\nThe simulation became unstable in {}; those steps were not learned from.",
                    counted(summary.unstable_episodes, "episode"));
  }
  return text;
}

std::string counted(std::int64_t count, std::string_view noun) {
  std::string digits = fmt::to_string(count);
  for (int at = static_cast<int>(digits.size()) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return fmt::format("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

std::string describe(const Budget& budget) {
  std::string text = "budget: " + counted(*budget.max_steps, "step");
  if (budget.max_seconds != kNever) text += fmt::format(" or {} s", budget.max_seconds);
  if (*budget.target_success == kNever) return text + "; no target";
  text += fmt::format("; target: {:g}% success", 100 * *budget.target_success);
  if (*budget.target_path_ratio == kNever) return text;
  return fmt::format("{}, paths within {} times the shortest", text, *budget.target_path_ratio);
}

}  // namespace hindsight::app

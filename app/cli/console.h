#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <hindsight/common/options/options.h>
#include <hindsight/common/support/stopwatch.h>
#include <hindsight/common/training/progress.h>

namespace hindsight::app {

// Where text for people goes.
struct Stream {
  std::function<void(std::string_view)> write;
  bool terminal = false;  // a line can be redrawn after "\r"
  int columns = 80;

  static Stream standard_output();
  static Stream standard_error();
};

// A bar that is redrawn on a terminal; elsewhere, plain lines that thin out as time goes on.
class StatusLine {
 public:
  explicit StatusLine(Stream stream) : stream_(std::move(stream)) {}

  // Whether it is time for the next show().
  bool due() const;
  void show(double fraction, std::string_view text);
  // Takes the bar away.
  void clear();

 private:
  Stream stream_;
  Stopwatch clock_;
  double shown_at_ = 0;
  std::size_t width_ = 0;  // of the bar on the screen
};

// Shows training's steps, success rate and speed. Derive from it to add interrupted().
class ProgressMonitor : public Monitor {
 public:
  // `budget` is resolved.
  ProgressMonitor(Stream stream, const Budget& budget);

  void on_pause(const Summary& so_far) override;
  void on_evaluating(const Summary& so_far) override;
  void on_validation(const Progress& progress) override;
  // Call when training has ended.
  void finish() { line_.clear(); }

 private:
  void show(const Summary& so_far, std::string_view activity);

  StatusLine line_;
  Budget budget_;
  Stopwatch clock_;
  std::string success_ = "-";
};

// 950, 12.3k, 4.56M; "never" for kNever, "-" for kUnknown.
std::string short_count(double count);
// 12 ms, 3.45 s, 2.5 min; likewise.
std::string short_seconds(double seconds);
// 97.5%
std::string percent(double share);
// 93.0% of 100 episodes (95% interval 85.6% to 96.9%)
std::string share_of_episodes(double share, int episodes);
// A new line for each that applies: episodes that left a held goal again, and those that began
// there.
std::string visits_to_goal(double success_rate, double touched_rate, int started_solved);
// How a call of train() ended, a sentence a line.
std::string describe(const Summary& summary, const Budget& budget);
// 1 level, 12,000 steps
std::string counted(std::int64_t count, std::string_view noun);
// The target and the limits of a resolved budget, in one line.
std::string describe(const Budget& budget);

}  // namespace hindsight::app

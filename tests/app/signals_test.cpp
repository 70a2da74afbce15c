#include <chrono>
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <hindsight/app/run.h>
#include <hindsight/app/runs/json.h>
#include <hindsight/common/support/random.h>
#include <hindsight/common/support/stopwatch.h>

#include "app/workspace.h"

namespace hindsight::app {
namespace {

using testing::HasSubstr;

constexpr int kKilled = -1;

void pause_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

// The real program, with its standard output in the file "out".
class Process {
 public:
  explicit Process(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), HINDSIGHT_PROGRAM);
    std::vector<char*> pointers(arguments.size() + 1);
    for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "out", O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int error =
        posix_spawn(&id_, HINDSIGHT_PROGRAM, &files, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) throw std::system_error(error, std::generic_category());
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    if (id_ > 0) stop(SIGKILL);
  }

  void send(int signal) const { ::kill(id_, signal); }

  // The exit status, or kKilled.
  int stop(int signal) {
    send(signal);
    int status = 0;
    ::waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : kKilled;
  }

 private:
  pid_t id_ = 0;
};

bool appears(const fs::path& path) {
  for (const Stopwatch clock; clock.seconds() < 30; pause_for(0.002)) {
    if (fs::exists(path)) return true;
  }
  return false;
}

using Signals = Workspace;

TEST_F(Signals, InterruptionSavesARunThatResumesExactly) {
  const std::string train = "train point-maze --target-success none --threads 1";
  for (const int signal : {SIGINT, SIGTERM}) {
    for (const char* folder : {"run", "whole"}) fs::remove_all(folder);
    Process process(words(train + " --max-steps 1e9 --json --out run"));
    ASSERT_TRUE(appears("run"));
    pause_for(0.05);
    expect_refused("resume run", "another process is writing");
    process.send(signal);
    EXPECT_EQ(process.stop(signal), 128 + signal);

    const std::string reply = read_file("out");
    EXPECT_THAT(reply, HasSubstr(R"("interrupted":true)"));
    const long steps = std::stol(reply.substr(reply.find("\"steps\":") + 8));
    EXPECT_EQ(app::Run::open("run").agent().summary().steps, steps);
    const std::string more = " --max-steps " + std::to_string(steps + 1500);
    ok("resume run" + more);
    ok(train + more + " --out whole");
    EXPECT_TRUE(same_policy("run", "whole"));
  }
}

TEST_F(Signals, InterruptedComparisonSavesItsRuns) {
  Process process(
      words("compare point-maze --target-success none --max-steps 1e9 --threads 1 --out c"));
  ASSERT_TRUE(appears("c/levels-auto_seed-0"));
  EXPECT_EQ(process.stop(SIGINT), 130);
  EXPECT_TRUE(fs::exists("c/levels-auto_seed-0/checkpoint"));
  EXPECT_FALSE(read_result("c/levels-auto_seed-0"));
  EXPECT_FALSE(fs::exists("c/levels-3_seed-1"));
}

// With a save at every pause, most of the moments fall within one.
TEST_F(Signals, KillsAtRandomMomentsLeaveTheFinalPolicyUnchanged) {
  Random random(2019);
  for (const std::string task :
       {"four-rooms --set slip=0.2 --max-steps 8000", "point-maze --map large --max-steps 4000"}) {
    fs::remove_all("whole");
    fs::remove_all("run");
    const std::string train =
        "train " + task + " --target-success none --set save_seconds=0 --threads 1";
    const Stopwatch clock;
    ok(train + " --out whole");
    double longest = clock.seconds() / 20;

    int kills_after_a_save = 0;
    for (;; longest *= 1.25) {
      Process process(words(fs::exists("run") ? "resume run" : train + " --out run"));
      pause_for(random.uniform(0, longest));
      const int status = process.stop(SIGKILL);
      if (status == 0) break;
      ASSERT_EQ(status, kKilled);
      kills_after_a_save += fs::exists("run/checkpoint") && !fs::exists("run/result.json");
    }
    EXPECT_GT(kills_after_a_save, 0);
    EXPECT_TRUE(same_policy("run", "whole")) << task;
    EXPECT_EQ(logged_steps("run"), logged_steps("whole")) << task;
  }
}

}  // namespace
}  // namespace hindsight::app

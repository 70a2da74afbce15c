#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <hindsight/app/command_line.h>
#include <hindsight/app/runs/run_folder.h>
#include <hindsight/common/support/file.h>
#include <hindsight/common/support/text.h>

namespace hindsight::app {

namespace fs = std::filesystem;

struct Reply {
  int status = 0;
  std::string out;
  std::string err;
};

// Each test works in an empty folder of its own, whose name has a space and an accent.
class Workspace : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = (fs::temp_directory_path() / "hindsight é XXXXXX").string();
    ASSERT_NE(::mkdtemp(name.data()), nullptr);
    folder_ = name;
    fs::current_path(folder_);
  }

  void TearDown() override {
    fs::current_path(before_);
    fs::remove_all(folder_);
  }

  static std::vector<std::string> words(const std::string& text, const char* separators = " ") {
    const std::vector<std::string_view> parts = text::words(text, separators);
    return {parts.begin(), parts.end()};
  }

  static Reply call(const std::vector<std::string>& arguments) {
    Reply reply;
    reply.status =
        run_command_line(arguments, {[&reply](std::string_view text) { reply.out += text; }},
                         {[&reply](std::string_view text) { reply.err += text; }});
    return reply;
  }

  static Reply ok(const std::string& command) {
    Reply reply = call(words(command));
    EXPECT_EQ(reply.status, 0) << command << "\n" << reply.err;
    return reply;
  }

  static void expect_refused(const std::string& command, const std::string& message) {
    const Reply reply = call(words(command));
    EXPECT_EQ(reply.status, 2) << command;
    EXPECT_THAT(reply.err, testing::HasSubstr(message)) << command;
    EXPECT_EQ(reply.out, "") << command;
  }

  static void write(const fs::path& path, const std::string& text) {
    std::ofstream(path, std::ios::binary) << text;
  }

  static void edit(const fs::path& path, const std::string& from, const std::string& to) {
    std::string text = read_file(path);
    write(path, text.replace(text.find(from), from.size(), to));
  }

  static std::vector<std::string> lines(const fs::path& path) {
    return words(read_file(path), "\n");
  }

  static bool same_policy(const fs::path& run, const fs::path& other) {
    return read_file(run / kPolicyFile) == read_file(other / kPolicyFile);
  }

  // The first column of progress.csv.
  static std::vector<long> logged_steps(const fs::path& run) {
    const std::vector<std::string> rows = lines(run / kProgressFile);
    std::vector<long> steps;
    for (std::size_t row = 1; row < rows.size(); ++row) steps.push_back(std::stol(rows[row]));
    return steps;
  }

  // Wider than high, with no border.
  static constexpr const char* kMap = "S....#.\n.###.#.\n......G\n";

 private:
  fs::path before_ = fs::current_path();
  fs::path folder_;
};

}  // namespace hindsight::app

#pragma once

#include <span>
#include <string_view>

// What the build knows, in a source file that it generates.
namespace hindsight::hac::mujoco {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

// The files of hac/mujoco/tasks.
std::span<const EmbeddedFile> embedded_files();

std::string_view pinned_version();

// Where the build found MuJoCo; empty in a Python wheel.
std::string_view build_folder();

}  // namespace hindsight::hac::mujoco

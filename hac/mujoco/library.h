#pragma once

#include <functional>
#include <optional>
#include <string>

#include <mujoco/mujoco.h>

namespace hindsight::hac::mujoco {

// The functions that we call. MuJoCo is loaded at run time, so that programs start without it.
#define HINDSIGHT_MUJOCO_FUNCTIONS(X) \
  X(mj_addBufferVFS)                  \
  X(mj_defaultVFS)                    \
  X(mj_deleteData)                    \
  X(mj_deleteModel)                   \
  X(mj_deleteVFS)                     \
  X(mj_id2name)                       \
  X(mj_kinematics)                    \
  X(mj_loadModel)                     \
  X(mj_loadXML)                       \
  X(mj_makeData)                      \
  X(mj_resetDataKeyframe)             \
  X(mj_saveModel)                     \
  X(mj_sizeModel)                     \
  X(mj_step)                          \
  X(mj_version)                       \
  X(mju_setLogHandler)

struct Library {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declared name
#define HINDSIGHT_MEMBER(name) decltype(&::name) name;
  HINDSIGHT_MUJOCO_FUNCTIONS(HINDSIGHT_MEMBER)
#undef HINDSIGHT_MEMBER
};

// Throws an InputError that says how to get MuJoCo.
const Library& library();

// Left alone, MuJoCo prints its warnings, writes a log file, and exits on an error. Within `calls`
// it is silent, and an error jumps out and is returned. So `calls` must own nothing that has a
// destructor. Other users of MuJoCo in the process are not affected.
std::optional<std::string> guarded(const std::function<void()>& calls);

}  // namespace hindsight::hac::mujoco

// Takes the place of this folder's other sources in a build without MuJoCo.
#include <hindsight/common/support/error.h>
#include <hindsight/hac/mujoco/robot.h>

namespace hindsight::hac {

Robot load_robot(const std::filesystem::path& source) {
  throw InputError(
      source.string() +
      " needs MuJoCo, and this build has none. In a checkout, run scripts/setup-mujoco and build "
      "again; the Python package has robots only on a Python for which MuJoCo has a wheel");
}

void look_for_mujoco_in(const std::filesystem::path& /*folder*/) {}

}  // namespace hindsight::hac

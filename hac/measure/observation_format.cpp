#include <hindsight/hac/measure/observation_format.h>

namespace hindsight::hac {

void ObservationFormat::serialize(const Archive& archive, int state_size, int goal_size) {
  if (archive.loading()) *this = {};
  const auto origin = [&](std::string_view name, std::vector<double>& values, int size) {
    if (archive.loading() ? !archive.contains(name) : values.empty()) return;
    archive.vector(name, values);
    if (std::ssize(values) != size) archive.refuse("its sizes disagree");
  };
  origin("state_origin", state_origin, state_size);
  origin("goal_origin", goal_origin, goal_size);
  if (archive.loading() ? archive.contains("keys") : !keys.empty()) archive.text("keys", keys);
}

}  // namespace hindsight::hac

#pragma once

#include <optional>
#include <span>

#include <hindsight/hac/measure/goal_test/probe.h>

namespace hindsight::hac {

// `goal` with the region that every probe marks out, if a Projection can describe it. Each probe
// is tried in `ways` directions. `spans` are lengths after which a number may wrap, besides the
// usual ones.
std::optional<Projection> search_region(const Projection& goal, std::span<const Probe> probes,
                                        const SeenGoals& seen, const Numbers& spans, int ways);

// For any other region: `goal` with a ball about as large as the smallest that the probes show.
Projection sketch_region(Projection goal, std::span<const Probe> probes, const SeenGoals& seen,
                         const Numbers& spans);

}  // namespace hindsight::hac

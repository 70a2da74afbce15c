#pragma once

#include <functional>

#include <hindsight/hac/logs/log.h>
#include <hindsight/hac/stack/space.h>

namespace hindsight::hac {

// Hands out the records that a stack would have made, had it played `episode` and meant all that
// happened. Each subgoal is a hindsight action: the furthest state ahead that the level below had
// the attempts to reach and the level above the range to propose. Without a goal on record, the top
// level pursues what each of its segments achieved.
void retell(const Space& space, const PastEpisode& episode,
            const std::function<void(const Record<Vector>&)>& sink);

}  // namespace hindsight::hac

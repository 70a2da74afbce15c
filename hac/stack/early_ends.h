#pragma once

#include <memory>

#include <hindsight/hac/task.h>

namespace hindsight::hac {

// Training episodes end early where nothing more can be learned from them. Evaluation never does.
struct EarlyEnds {
  // If known, a walker that tips over has fallen: the worst outcome, which it learns to avoid.
  Heading walker;
  // A body that stays this many steps within the tolerances of `place` is stuck. 0 for no limit.
  int patience = 0;
  Projection place;

  // The task, with its environments ending training episodes so.
  Task applied_to(Task task) const;
};

}  // namespace hindsight::hac

#pragma once

#include <optional>

#include <hindsight/hac/plan/outline.h>

namespace hindsight::hac {

// The kind of stack that the options ask for, or else that the task's measurements speak for.
enum class Kind { kFlat, kNetworks, kTable, kEffector };

Kind choose_kind(const Task& task, const Options& options, const Settings& settings);

// That kind's outline, with a note on why it was chosen.
Outline outline_of(Kind kind, const Task& task, const Options& options, const Settings& settings);

// Whether the options leave the kind of stack open.
bool kind_is_open(const Options& options, const Settings& settings);

bool wants_rival(Kind first, const Task& task, const Options& options, const Settings& settings);

// The runner-up, which gets a turn if `first` stalls. It has its own defaults, since the options
// that shape a stack were meant for the first.
Plan plan_rival(const Task& task, const Plan& first);

}  // namespace hindsight::hac

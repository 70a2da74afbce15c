#pragma once

#include <hindsight/common/options/options.h>
#include <hindsight/hac/plan/space.h>
#include <hindsight/hac/settings.h>
#include <hindsight/hac/task.h>

namespace hindsight::hac {

// Everything that follows from a measured task and the options given. Only gamma may stay empty,
// since it then differs from level to level.
struct Plan {
  Options options;
  Settings settings;
  Space space;
  double bytes = 0;  // of replay and networks
};

Plan make_plan(const Task& task, const Options& options, const Settings& settings);

// The memory of replay and of `networks` networks a level; an InputError past the limit.
double checked_bytes(const Space& space, const Settings& settings, int networks);

}  // namespace hindsight::hac

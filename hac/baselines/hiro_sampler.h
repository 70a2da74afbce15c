#pragma once

#include <memory>

#include <hindsight/hac/baselines/hiro.h>
#include <hindsight/hac/replay/sampler.h>

namespace hindsight::hac::hiro {

// The transitions of the level in `seat`. The level below the upper one is a NetworkChooser.
std::unique_ptr<Sampler> make_sampler(const Seat& seat, const Settings& settings);

}  // namespace hindsight::hac::hiro

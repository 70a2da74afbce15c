#pragma once

#include <algorithm>
#include <span>

#include <hindsight/hac/choosers/actor_critic.h>
#include <hindsight/hac/replay/replay.h>

namespace hindsight::hac {

// Makes one level's batches from the store of steps. It is where learning methods differ.
class Sampler {
 public:
  virtual ~Sampler() = default;

  // Whether every lane has something for this level.
  virtual bool ready(std::span<const Replay> lanes) const {
    return std::ranges::all_of(lanes, [](const Replay& each) { return each.steps() > 0; });
  }
  // A log, which comes last, serves alone until every lane has something to add.
  std::span<const Replay> usable(std::span<const Replay> stores) const {
    return stores.back().is_log() && !ready(stores) ? stores.last(1) : stores;
  }
  // That its rewards can add up to.
  virtual float highest_value() const { return 0; }
  virtual void fill(std::span<const Replay> lanes, Random& random, ActorCritic::Batch& batch) = 0;
};

// Draws a stretch of one to `most` steps of level 0, and writes its first action.
inline Stretch draw_steps(const Space& space, const Replay& replay, int most, Random& random,
                          std::span<float> action) {
  const std::int64_t first = replay.draw_step(random);
  space.to_output(0, replay.state(first), replay.action(first), action);
  return {first, std::min(first + random.below(most), replay.segment_end(0, first))};
}

// Whether a stretch ends at `goal`, as far as training counts it. A crash there is no success. A
// goal that is held has a `margin`, or a policy would rest on the very rim.
inline bool ends_at(const LevelSpace& level, const Replay& replay, Stretch stretch,
                    std::span<const float> goal, double margin) {
  const auto inner = static_cast<float>(level.valuation.stays ? 1 - margin : 1);
  return !replay.terminated(stretch.last) &&
         level.goal.squared_distance(replay.next_state(stretch.last), goal) <= inner * inner;
}

// Writes all of the batch's sample `index` but its action.
inline void put_transition(const Space& space, int level, const Replay& replay, Stretch stretch,
                           std::span<const float> goal, Outcome worth, ActorCritic::Batch& batch,
                           std::size_t index) {
  batch.rewards[index] = worth.reward;
  batch.discounts[index] = worth.discount;
  const std::size_t size = space.levels[level].view.size();
  const auto column = [&](nn::Floats& field) {
    return std::span(field).subspan(index * size, size);
  };
  space.encode(level, replay.state(stretch.first), goal, column(batch.inputs));
  space.encode(level, replay.next_state(stretch.last), goal, column(batch.next_inputs));
}

}  // namespace hindsight::hac

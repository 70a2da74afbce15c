#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include <hindsight/common/support/parallel.h>
#include <hindsight/common/training/progress.h>
#include <hindsight/hac/replay/replay.h>
#include <hindsight/hac/stack/space.h>

namespace hindsight::hac {

struct Plan;

// One level of a policy: it picks actions or subgoals, and does not learn.
class Actor {
 public:
  virtual ~Actor() = default;

  // Fills in each decision's choice, which has the right size already.
  virtual void act(const Space& space, std::span<const Decision<Vector>> decisions) = 0;
  // For another thread.
  virtual std::unique_ptr<Actor> clone() const = 0;
  // Into its level's group of a policy file. Only the library's own actors can be loaded again,
  // so by default this is an InputError.
  virtual void save(const Archive& archive);
};

// One level of an agent in training: how it picks, and how it learns to. It may learn from the
// records as they come, or from the store of steps when the schedule says so.
class Chooser {
 public:
  virtual ~Chooser() = default;

  // As Actor::act, but exploring where a decision has noise.
  virtual void act(std::span<const Decision<Vector>> decisions) = 0;
  // A copy of what it has learned so far.
  virtual std::unique_ptr<Actor> actor() const = 0;

  // Each finished attempt of every level, lowest first.
  virtual void record(int /*lane*/, const Record<Vector>& /*record*/) {}
  virtual void end_episode(int /*lane*/, Ending /*ending*/) {}
  // Whether it wants update() called.
  virtual bool learns_from_replay() const { return false; }
  virtual void update(int /*count*/) {}

  // What a state is worth on the way to a goal.
  virtual float value(const Vector& /*state*/, const Vector& /*goal*/) { return kUnknown; }
  // Adds its figures since the last call.
  virtual void take_progress(LevelProgress& /*progress*/) {}
  // For people: why training on is of no use, and why it has not worked so far. Empty if unknown.
  virtual std::string why_stopped() const { return {}; }
  virtual std::string diagnosis() const { return {}; }
  // All that training on depends on.
  virtual void serialize(const Archive& /*archive*/) {}
};

// A chooser's place in its stack. All of it outlives the chooser.
struct Seat {
  const Plan& plan;
  int level;
  std::span<const Replay> replays;  // the store of steps, one for each lane
  Workers& workers;
  const Chooser* below;  // null at level 0
};

using MakeChooser = std::function<std::unique_ptr<Chooser>(const Seat&)>;

// A level that learns nothing, and always does as `actor` does.
MakeChooser scripted(std::shared_ptr<const Actor> actor);

}  // namespace hindsight::hac

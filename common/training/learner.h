#pragma once

#include <concepts>
#include <filesystem>
#include <span>
#include <string>

#include <hindsight/common/hierarchy/trail.h>
#include <hindsight/common/hierarchy/transition.h>
#include <hindsight/common/support/archive.h>
#include <hindsight/common/training/progress.h>

// What the training loop asks of a learner.
namespace hindsight {

// A chooser that learns no more, and can be stored.
template <class P>
concept StoredPolicy = Chooser<P> &&
    requires(P& policy, const Archive& archive, const std::filesystem::path& path) {
  { P::load(archive) } -> std::same_as<P>;
  policy.save(archive);
  policy.save(path);
};

// A learner chooses actions, which goals to learn about, and when. It owns no loop.
template <class L, class Point = typename L::Space::Point>
concept Learner = Chooser<L> &&
    requires(L& learner, int index, const Record<Point>& record, const Trail<Point>& trail,
             LevelProgress& progress, const Vector& vector, const Archive& archive) {
  { learner.valuation(index) } -> std::convertible_to<Valuation>;
  // Whether an action from a checkpoint is fit to hand to the environment.
  { learner.is_action(record.proposed) } -> std::same_as<bool>;
  // Each finished attempt of a lane, lowest level first.
  learner.record(index, record);
  // After a lane's last records. An unstable episode ends without closing its segments.
  learner.end_episode(index, trail, Ending{});
  // After each tick.
  learner.learn();
  // Fills in a level's Q range and losses since the last call.
  learner.take_progress(index, progress);
  // The top level's value of a state and a goal.
  { learner.value(vector, vector) } -> std::convertible_to<float>;
  // Acts as the learner does now without noise, whatever is learned later.
  { learner.policy() } -> StoredPolicy;
  learner.serialize(archive);
};

// HierQ's schedule: after each primitive step, every level i > 0 hears of the last H^i states,
// oldest first. From each of them, the step's next state is a hindsight action.
template <class L, class Point = typename L::Space::Point>
concept WindowLearner = requires(L& learner, int level, std::span<const Point> window,
                                 const Record<Point>& step) {
  learner.record_window(level, window, step);
};

// Work before a tick that is too long to go without a pause: prepare() does a slice of it, and is
// called until it returns true. The learner must act as it did before until then.
template <class L>
concept SlicedLearner = requires(L& learner) {
  { learner.prepare() } -> std::same_as<bool>;
};

// One that may be unable to go on, such as when it outgrows its memory. It is asked before each
// tick; a text ends training, and becomes the summary's message.
template <class L>
concept StoppingLearner = requires(const L& learner) {
  { learner.why_stopped() } -> std::same_as<std::string>;
};

// One that may know why a run ended unsolved. That text becomes the summary's message.
template <class L>
concept DiagnosingLearner = requires(const L& learner) {
  { learner.diagnosis() } -> std::same_as<std::string>;
};

}  // namespace hindsight

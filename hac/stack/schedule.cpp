#include <algorithm>

#include <hindsight/hac/stack/schedule.h>

namespace hindsight::hac {

void Schedule::on_step(std::int64_t steps_before) {
  const Settings& settings = plan_->settings;
  const double eager = steps_before < settings.eager_steps ? 2 : 1;
  const double thinned = std::min(*settings.thinning_steps / (steps_before + 1), 1.0);
  add(*settings.updates_per_step * eager * thinned);
}

void Schedule::add(double top_updates) {
  for (double& due : due_) {
    due += top_updates * (&due == &due_.back() ? 1 : *plan_->settings.lower_updates);
  }
}

int Schedule::take(int level) {
  const auto whole = static_cast<int>(due_[level]);
  due_[level] -= whole;
  return whole;
}

void Schedule::serialize(const Archive& archive) {
  // Less than a round is due at the top, and what one tick added; the others have their share.
  const Settings& settings = plan_->settings;
  const double tick =
      *plan_->options.lanes * (2 * *settings.updates_per_step + settings.updates_per_episode);
  const double most_due = (std::max(plan_->round.updates, Plan::Round{}.updates) + tick) *
                              std::max(*settings.lower_updates, 1.0) +
                          2;
  for (int level = 0; level < std::ssize(due_); ++level) {
    archive.group("level", level).value("updates_due", due_[level]);
    if (archive.loading() && !Range::closed(0, most_due).contains(due_[level])) {
      archive.refuse("its counters are out of range");
    }
  }
}

}  // namespace hindsight::hac

#include <algorithm>
#include <cmath>

#include <hindsight/common/training/validation.h>

namespace hindsight {
namespace {

// Standard errors. A run validates a hundred times or so, and a false pass ends it; a false
// failure only delays it.
constexpr double kToPass = 3.5;
constexpr double kToFail = 2;
constexpr double kMostShortfall = 0.1;
constexpr int kFewestRatios = 30;
// Counting orders takes quadratic time, and beyond this the bias is too small to see.
constexpr int kMostEpisodesCounted = 500;

double lower_bound(double rate, int episodes) {
  return rate_interval(rate * episodes, episodes, kToPass).low;
}

}  // namespace

SequentialTest::SequentialTest(const Target& target, int episodes)
    : target_(target),
      floor_(std::max(lower_bound(target.success, episodes), target.success - kMostShortfall)),
      most_episodes_(episodes) {
  while (lower_bound(target.success, most_episodes_) < floor_) ++most_episodes_;
}

bool SequentialTest::passes(int successes, const Evaluation& so_far) const {
  const int episodes = so_far.episodes();
  const double rate = static_cast<double>(successes) / episodes;
  if (episodes < kFewestEpisodes || rate < target_.success) return false;
  const double ratio = so_far.path_ratio().value_or(0);
  if (episodes >= most_episodes_) return ratio <= target_.path_ratio;
  return lower_bound(rate, episodes) >= floor_ &&
         ratio + kToPass * so_far.path_ratio_error() <= target_.path_ratio;
}

bool SequentialTest::fails(int successes, const Evaluation& so_far) const {
  const int failures = so_far.episodes() - successes;
  const double best_rate = static_cast<double>(most_episodes_ - failures) / most_episodes_;
  const double expected = so_far.episodes() * (1 - target_.success);
  return best_rate < target_.success ||
         failures > expected + kToFail * std::sqrt(expected * target_.success) + 1;
}

bool SequentialTest::decided(const Evaluation& so_far) {
  count_orders(std::min(so_far.episodes(), kMostEpisodesCounted));
  passed_ = passes(so_far.successes(), so_far);
  const bool paths_too_long =
      so_far.successes() >= kFewestRatios &&
      so_far.path_ratio().value_or(0) - kToFail * so_far.path_ratio_error() > target_.path_ratio;
  if (passed_ || paths_too_long || fails(so_far.successes(), so_far) ||
      so_far.episodes() >= most_episodes_) {
    return true;
  }
  if (so_far.episodes() > kMostEpisodesCounted) return false;
  for (int successes = 0; successes < std::ssize(orders_); ++successes) {
    if (fails(successes, so_far) || passes(successes, so_far)) orders_[successes] = {};
  }
  return false;
}

// Of the orders of s successes in n episodes, s ÷ n end with a success.
void SequentialTest::count_orders(int episodes) {
  for (int n = static_cast<int>(orders_.size()); n <= episodes; ++n) {
    orders_.emplace_back();
    for (int s = n; s > 0; --s) {
      const double won = static_cast<double>(s) / n;
      for (const auto share : {&Orders::undecided, &Orders::undecided_and_first_won}) {
        orders_[s].*share = (1 - won) * orders_[s].*share + won * orders_[s - 1].*share;
      }
    }
  }
}

double SequentialTest::success_rate(const Evaluation& last) const {
  if (last.episodes() > kMostEpisodesCounted) return last.success_rate();
  const Orders& orders = orders_[last.successes()];
  return orders.undecided_and_first_won / orders.undecided;
}

// Where a step is dear, one of validation costs nearly as much as one of training. Where it is
// cheap, most of training's time goes into learning.
double validation_allowance(const TaskTerms& task) {
  return task.validation_allowance.value_or(task.costly ? 0.5 : 10);
}

// Validations thin out as a run grows, and further while they are over their allowance. But a run
// is never stopped more than a quarter later than it could have been.
std::int64_t ValidationSchedule::next(std::int64_t interval, double allowance) const {
  const auto paid_off = static_cast<std::int64_t>(static_cast<double>(steps_played) / allowance);
  return std::clamp(paid_off, last + std::max(interval, last / 16),
                    last + std::max(interval, last / 4));
}

}  // namespace hindsight

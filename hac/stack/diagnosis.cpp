#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <hindsight/hac/stack/diagnosis.h>

namespace hindsight::hac {
namespace {

constexpr double kRecentEpisodes = 40;
constexpr double kRecentSubgoals = 400;
// Nothing is said on fewer.
constexpr double kFewestEpisodes = 3;
constexpr double kFewestSubgoals = 30;
// The shares from which a finding is told. Runs that succeed miss many subgoals too.
constexpr double kOften = 0.1;
constexpr double kMostly = 0.75;

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

}  // namespace

void Diagnosis::Recent::add(double value, double memory) {
  sum += value - sum / memory;
  weight += 1 - weight / memory;
}

Diagnosis::Diagnosis(const Space& space, int lanes, bool judges_subgoals)
    : space_(&space),
      judges_subgoals_(judges_subgoals),
      visited_(space.goal_size()),
      episodes_(lanes, {Vector(space.goal_size()), Vector(space.goal_size())}) {}

void Diagnosis::record(int lane, const Record<Vector>& record) {
  Episode& episode = episodes_[lane];
  if (record.level == 0) step(episode, record);
  if (record.level == 1 && record.tested && record.result != Result::kInterrupted) {
    tally_.subgoals_missed.add(record.result == Result::kMissed, kRecentSubgoals);
  }
  if (record.level != space_->hierarchy.top()) return;
  episode.goal = record.goal;
  if (!space_->hierarchy.holds_goal || episode.course.touched != 0) return;
  episode.course.touched = goal_space().reached(record.next_state, record.goal);
}

void Diagnosis::step(Episode& episode, const Record<Vector>& record) {
  if (episode.course.steps++ == 0) {
    goal_space().achieved(record.state, episode.start);
    visit(record.state);
  }
  visit(record.next_state);
  if (episode.course.moved != 0) return;
  episode.course.moved = !goal_space().reached(record.next_state, episode.start);
}

// The negations make the first value both ends of a range that is not yet known.
void Diagnosis::visit(const Vector& state) {
  Interval* range = visited_.data();
  for (const Coordinate& coordinate : goal_space().coordinates) {
    const float value = state[coordinate.index];
    if (!(value >= range->low)) range->low = value;
    if (!(value <= range->high)) range->high = value;
    ++range;
  }
}

void Diagnosis::end_episode(int lane, Ending ending) {
  const Episode::Course course = std::exchange(episodes_[lane].course, {});
  if (ending == Ending::kUnstable || course.steps == 0) return;
  const auto count = [](Recent& share, bool holds) { share.add(holds, kRecentEpisodes); };
  const bool failed = ending != Ending::kSuccess;
  count(tally_.crashed, ending == Ending::kTerminated);
  count(tally_.timed_out, ending == Ending::kTimeLimit && course.touched == 0);
  count(tally_.left_goal, ending == Ending::kTimeLimit && course.touched != 0);
  count(tally_.stood_still, failed && course.moved == 0);
  count(tally_.goal_outside, failed && note_if_outside(episodes_[lane].goal));
  if (ending == Ending::kTerminated) tally_.steps_to_crash.add(course.steps, kRecentEpisodes);
}

bool Diagnosis::note_if_outside(const Vector& goal) {
  for (int i = 0; i < goal_space().size(); ++i) {
    const Coordinate& coordinate = goal_space().coordinates[i];
    const float beyond = std::abs(goal[i] - visited_[i].centre()) - visited_[i].radius();
    const auto holds_it = [i](const Quaternion& each) {
      return i >= each.first && i < each.first + 4;
    };
    const bool turns =
        coordinate.wraps() || std::ranges::any_of(goal_space().quaternions, holds_it);
    if (turns || beyond <= coordinate.tolerance) continue;
    tally_.outside_coordinate = i;
    tally_.outside_value = goal[i];
    return true;
  }
  return false;
}

std::string Diagnosis::outside_text() const {
  const std::int64_t i = tally_.outside_coordinate;
  const std::vector<double>& origins = space_->format.goal_origin;
  const double origin = origins.empty() ? 0 : origins[i];
  const auto shown = [origin](double value) {
    return fmt::format("{:.{}g}", origin + value, origin == 0 ? 3 : 10);
  };
  return fmt::format(
      "{} of recent goals lie outside all that was visited: goal[{}] was {}, and that number has "
      "only been from {} to {}",
      percent(tally_.goal_outside.mean()), i, shown(tally_.outside_value), shown(visited_[i].low),
      shown(visited_[i].high));
}

std::string Diagnosis::text(const std::string& top_finding) const {
  if (tally_.crashed.weight < kFewestEpisodes) return top_finding;
  std::vector<std::string> findings;
  const auto tell = [&findings](const Recent& share, double least, const std::string& what) {
    if (share.mean() < least) return;
    findings.push_back(fmt::format("{} of recent {}", percent(share.mean()), what));
  };
  if (!top_finding.empty()) findings.push_back(top_finding);
  tell(tally_.stood_still, kMostly,
       "episodes never move the goal's numbers by more than the tolerance");
  if (tally_.goal_outside.mean() >= kOften) findings.push_back(outside_text());
  if (judges_subgoals_ && top_finding.empty() && tally_.subgoals_missed.weight >= kFewestSubgoals) {
    tell(tally_.subgoals_missed, kMostly, "subgoals are missed by level 0, even without noise");
  }
  tell(tally_.crashed, kOften,
       fmt::format("episodes end in a crash or a fall, after {:.0f} steps on average",
                   tally_.steps_to_crash.mean()));
  tell(tally_.left_goal, kOften, "episodes reach the goal but do not stay there");
  tell(tally_.timed_out, kOften, "episodes end at the time limit");
  return fmt::format("{}", fmt::join(findings, "; "));
}

void Diagnosis::serialize(const Archive& archive) {
  if (archive.loading() && !archive.contains("tally")) {
    *this = {*space_, static_cast<int>(episodes_.size()), judges_subgoals_};
    return;
  }
  archive.value("tally", tally_);
  archive.array("visited", std::span(visited_));
  for (int lane = 0; lane < std::ssize(episodes_); ++lane) {
    const Archive group = archive.group("lane", lane);
    Episode& episode = episodes_[lane];
    group.array("start", std::span(episode.start));
    group.array("goal", std::span(episode.goal));
    group.value("course", episode.course);
    if (episode.course.steps < 0 || episode.course.steps > kMaxStepLimit) {
      archive.refuse("its counters are out of range");
    }
  }
  if (tally_.outside_coordinate < 0 || tally_.outside_coordinate >= goal_space().size()) {
    archive.refuse("its counters are out of range");
  }
}

}  // namespace hindsight::hac

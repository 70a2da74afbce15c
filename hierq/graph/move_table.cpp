#include <algorithm>

#include <hindsight/hierq/graph/move_table.h>

namespace hindsight::hierq {
namespace {

// The failures in a row that block a move. A failure weighs at most 1.
constexpr float kFailuresOfUnknown = 0.6F;
constexpr float kFailuresOfKnown = 1.5F;

// A move costs its length times these.
constexpr float kOnlySeenReversed = 1.2F;
constexpr float kNeverSeen = 1.5F;
constexpr float kAlwaysFailing = 6;
constexpr float kBesideWall = 0.5F;
constexpr float kLastResort = 1000;
constexpr float kShunnedLength = 50;
// Sums of stored numbers must stay finite.
constexpr float kLargest = 1e10F;

}  // namespace

std::size_t MoveTable::bytes() const {
  return moves_.size() * (sizeof(Move) + 2 * sizeof(int)) + walls_.size() * 2 * sizeof(int);
}

void MoveTable::grow_to(int states) {
  graph_.grow_to(states);
  walls_.resize(states);
}

int MoveTable::suppose(int from, int to, float length) {
  const int edge = graph_.find(from, to);
  if (edge != StateGraph::kNone) return edge;
  moves_.insert(moves_.end(), 2, {length});
  return graph_.join(from, to);
}

void MoveTable::remove_moves_of(int state) {
  for (int edge = graph_.first_edge(state); edge != StateGraph::kNone;
       edge = graph_.next_edge(edge)) {
    moves_[edge] = moves_[StateGraph::reverse(edge)] = {kImpassable};
  }
}

void MoveTable::shun(int state) {
  for (int edge = graph_.first_edge(state); edge != StateGraph::kNone;
       edge = graph_.next_edge(edge)) {
    float& length = moves_[StateGraph::reverse(edge)].length;
    length = std::max(length, kShunnedLength);
  }
}

void MoveTable::cross(int edge) {
  // What failed before a move was first seen was a search for the way, not a test of it.
  if (!known(edge)) {
    for (const int each : {edge, StateGraph::reverse(edge)}) fail(each, -moves_[each].failures);
  }
  moves_[edge].crossings += 1;
  moves_[edge].streak /= 2;
}

void MoveTable::succeed(int edge) {
  moves_[edge].successes += 1;
  moves_[edge].streak = 0;
}

void MoveTable::fail(int edge, float weight) {
  const auto add = [weight](float& sum) { sum = std::max(sum + weight, 0.0F); };
  add(moves_[edge].failures);
  add(moves_[edge].streak);
  if (!known(edge)) add(walls_[graph_.source(edge)]);
}

bool MoveTable::blocked(int edge, int retries) const {
  return moves_[edge].streak >= (known(edge) ? kFailuresOfKnown : kFailuresOfUnknown) + retries;
}

float MoveTable::cost(int edge) const {
  const Move& move = moves_[edge];
  const float doubt = move.crossings > 0 ? 1 : known(edge) ? kOnlySeenReversed : kNeverSeen;
  const float failing = move.failures / (move.failures + move.successes + 1);
  const float wall = std::min(walls_[graph_.target(edge)], 1.0F);
  return move.length * doubt * (1 + kAlwaysFailing * failing + move.streak + kBesideWall * wall);
}

float MoveTable::hopeful_cost(int edge, int retries) const {
  return blocked(edge, retries) ? kImpassable : cost(edge);
}

float MoveTable::trusted_cost(int edge) const {
  return cost(edge) * (known(edge) ? 1 : kLastResort) * (blocked(edge) ? kLastResort / 10 : 1);
}

void MoveTable::serialize(const Archive& archive) {
  graph_.serialize(archive);
  archive.vector("moves", moves_);
  archive.vector("walls", walls_);
  const auto is_count = [](float count) { return count >= 0 && count <= kLargest; };
  const auto sound = [&](const Move& move) {
    return move.length > 0 && (is_count(move.length) || move.length == kImpassable) &&
           is_count(move.crossings) && is_count(move.successes) && is_count(move.failures) &&
           is_count(move.streak);
  };
  if (std::ssize(moves_) != graph_.edges() || std::ssize(walls_) != graph_.states() ||
      !std::ranges::all_of(moves_, sound) || !std::ranges::all_of(walls_, is_count)) {
    archive.refuse("its moves are out of range");
  }
}

}  // namespace hindsight::hierq

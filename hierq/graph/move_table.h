#pragma once

#include <cstddef>
#include <vector>

#include <hindsight/hierq/graph/search.h>
#include <hindsight/hierq/graph/state_graph.h>

namespace hindsight::hierq {

// What experience says of the moves between numbered states, and so what each costs. A move that
// was seen is a hindsight action, and an attempt at a move is a subgoal test.
class MoveTable {
 public:
  // Checkpoints store these bytes.
  struct Move {
    float length = 0;  // kImpassable once it is removed
    float crossings = 0;
    float successes = 0;
    float failures = 0;  // each by its weight
    float streak = 0;    // the failures since the last success
  };

  const StateGraph& graph() const { return graph_; }
  const Move& operator[](int edge) const { return moves_[edge]; }
  std::size_t bytes() const;

  void grow_to(int states);
  // The edge of a move that may be possible. It is added, with its reverse, if it is new.
  int suppose(int from, int to, float length);
  void remove_moves_of(int state);
  // Makes routes go round a state wherever they can.
  void shun(int state);
  // Makes a move dearer for good; kImpassable removes it.
  void lengthen(int edge, float factor) { moves_[edge].length *= factor; }

  void cross(int edge);
  void succeed(int edge);
  // A negative weight takes a failure back.
  void fail(int edge, float weight);

  // Whether it was seen in either direction.
  bool known(int edge) const {
    return moves_[edge].crossings + moves_[StateGraph::reverse(edge)].crossings > 0;
  }
  // Whether it has failed too often in a row to try again, after `retries` further tries.
  bool blocked(int edge, int retries = 0) const;

  // For training, where a move that was never tried is assumed to work.
  float hopeful_cost(int edge, int retries) const;
  // For a policy, which takes unknown and blocked moves only where there is no other way.
  float trusted_cost(int edge) const;

  void serialize(const Archive& archive);

 private:
  float cost(int edge) const;

  StateGraph graph_;
  std::vector<Move> moves_;
  std::vector<float> walls_;  // of each state: the failures of its moves that were never seen
};

}  // namespace hindsight::hierq

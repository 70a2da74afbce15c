#pragma once

#include <vector>

#include <hindsight/common/support/archive.h>

namespace hindsight::hierq {

// Numbered states, joined by pairs of opposite edges. Its memory follows the edges, and not the
// square of the states as a dense table's does.
class StateGraph {
 public:
  static constexpr int kNone = -1;

  static int reverse(int edge) { return edge ^ 1; }

  int states() const { return static_cast<int>(first_.size()); }
  int edges() const { return static_cast<int>(targets_.size()); }
  int source(int edge) const { return targets_[reverse(edge)]; }
  int target(int edge) const { return targets_[edge]; }

  // The edges out of a state form a list that ends in kNone.
  int first_edge(int state) const { return first_[state]; }
  int next_edge(int edge) const { return next_[edge]; }
  int find(int from, int to) const;

  void grow_to(int states) { first_.resize(states, kNone); }
  // Adds both directions, and gives the one that was asked for.
  int join(int from, int to);

  // The graph has its states already.
  void serialize(const Archive& archive);

 private:
  std::vector<int> first_;
  std::vector<int> next_;
  std::vector<int> targets_;
};

}  // namespace hindsight::hierq

#pragma once

#include <unordered_map>
#include <vector>

#include <hindsight/hac/table/table_actor.h>

namespace hindsight::app {

// The routes that a table plans to one goal. They soon join, so each stop is kept once.
class RouteTree {
 public:
  static constexpr int kEnd = -1;

  struct Stop {
    Vector subgoal;
    int next;  // an earlier stop, or kEnd
  };

  // `cells` are the actor's, or have grown from those. Both must outlive the tree.
  RouteTree(hac::TableActor& actor, const hac::Cells& cells, Vector goal);

  // The first stop of the route from `state`; kEnd if the table is empty.
  int add(const Vector& state);
  const std::vector<Stop>& stops() const { return stops_; }

 private:
  hac::TableActor* actor_;
  const hac::Cells* cells_;
  Vector goal_;
  std::vector<Stop> stops_;
  std::unordered_map<int, int> stop_in_;  // a cell
};

}  // namespace hindsight::app

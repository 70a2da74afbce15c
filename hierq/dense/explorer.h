#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <hindsight/common/support/archive.h>
#include <hindsight/common/support/random.h>
#include <hindsight/hierq/dense/experience.h>

namespace hindsight::hierq {

// Exploration along remembered moves. It takes the shortest way to a move that has never been
// tried. With none in reach, it collects a bonus of 1/tries² for each move, which keeps samples
// coming from all places, those behind holes too.
class Explorer {
 public:
  // `moves` must outlive the explorer.
  Explorer(const Moves& moves, int step_limit);

  int choose(int state, Random& random);

  // Whether the last choice was on the way to a move that has never been tried.
  bool on_frontier() const { return plan_.on_frontier != 0; }

  void serialize(const Archive& archive);

 private:
  struct Plan {
    std::uint32_t route = 1;  // the number on the signposts that are in force
    std::int32_t target = 0;
    std::int32_t route_steps_left = 0;
    std::int32_t heading = 0;  // the last action that was new
    std::int32_t on_frontier = 1;
    std::int32_t steps_left = 0;  // until the bonuses are summed again
  };

  struct Signpost {
    std::uint32_t route = 0;
    std::uint32_t action = 0;
  };

  struct Visit {
    float cost = -1;  // negative until reached
    int from = 0;
    int action = 0;
  };

  std::optional<int> toward_frontier(int state, Random& random);
  void search(int start);
  void reach_from(int state);

  // Updates the state's sum of bonuses, and returns the action that gives it.
  int back_up_bonus(int state);

  const Moves* moves_;
  float step_limit_;
  Plan plan_;
  std::vector<Signpost> signposts_;
  std::vector<float> bonuses_;  // the discounted sum that can be collected from each state

  // Scratch of search().
  std::vector<Visit> visits_;
  std::vector<int> reached_;
  std::vector<std::pair<float, int>> heap_;
};

}  // namespace hindsight::hierq

#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <hindsight/common/archive.h>
#include <hindsight/common/random.h>
#include <hindsight/hierq/experience.h>

namespace hindsight::hierq {

// Exploration that heads for the nearest move that is short of its quota of tries, along moves that
// it remembers. When all within reach have met the quota, the quota grows.
class Explorer {
 public:
  // `moves` must outlive the explorer.
  Explorer(const Moves& moves, int step_limit);

  int choose(int state, Random& random);

  // Whether the last choice was on the way to a move that has never been tried.
  bool on_frontier() const { return route_.on_frontier != 0; }

  void serialize(const Archive& archive);

 private:
  struct Route {
    std::uint32_t number = 1;
    std::int32_t target = 0;
    std::int32_t on_frontier = 1;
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

  std::uint32_t fewest_tries(int state) const;
  bool wanted(int state) const;
  int least_tried_action(int state, Random& random) const;
  void search(int start);
  void reach_from(int state);
  void raise_quota();

  const Moves* moves_;
  float step_limit_;
  std::vector<std::uint32_t> quota_;  // of each state, since regions fill at their own pace
  std::vector<Signpost> signposts_;
  Route route_;

  // Scratch of search().
  std::vector<Visit> visits_;
  std::vector<int> reached_;
  std::vector<std::pair<float, int>> heap_;
};

}  // namespace hindsight::hierq

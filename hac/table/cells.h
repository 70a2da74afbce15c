#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include <hindsight/hac/table/lattice.h>

namespace hindsight::hac {

// Numbers the cells of a lattice as they are met, so memory follows those alone. A cell may be
// halved along every axis, and its parts then take its place.
class Cells {
 public:
  static constexpr int kNone = -1;
  static constexpr int kMostHalvings = 2;  // after which a cell fits into a goal's region

  explicit Cells(const Lattice& lattice) : lattice_(lattice) {}

  const Lattice& lattice() const { return lattice_; }
  int size() const { return static_cast<int>(keys_.size()); }
  std::size_t bytes() const;

  // The cell that holds a place; kNone if that has no number yet.
  int find(const Place& place) const;
  int find_or_add(const Place& place);
  bool holds(int cell, const Place& place) const {
    return key_of(place, keys_[cell].halvings) == keys_[cell] && weights_[cell] != kSplit;
  }
  // The visited cell that holds a place or, failing that, the nearest beside it or anywhere. kNone
  // if there is none.
  int nearest(const Place& place) const;

  bool visited(int cell) const { return weights_[cell] > 0; }
  float side(int cell) const { return 1.0F / (1 << keys_[cell].halvings); }
  Place centre(int cell) const;
  // The mean of the places seen in it, so that it lies in no wall; at first its centre.
  const Place& point(int cell) const { return points_[cell]; }
  bool touch(int cell, int other) const;

  void visit(int cell, const Place& place, float weight);
  // False if it is as small as cells get.
  bool split(int cell);

  void serialize(const Archive& archive);

 private:
  static constexpr float kSplit = -1;

  struct Key {
    std::int32_t halvings = 0;
    std::array<std::int32_t, kMaxAxes> index{};

    bool operator==(const Key&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const;
  };

  Key key_of(const Place& place, int halvings) const;
  // The key of the smallest cell around a place, and its number or kNone.
  std::pair<Key, int> descend(const Place& place) const;

  Lattice lattice_;
  std::vector<Key> keys_;
  std::vector<Place> points_;
  std::vector<float> weights_;  // of the places seen; or kSplit
  std::unordered_map<Key, int, Hash> numbers_;
};

}  // namespace hindsight::hac

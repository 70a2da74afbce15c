#include <algorithm>
#include <cmath>

#include <boost/container_hash/hash.hpp>

#include <hindsight/hac/table/cells.h>

namespace hindsight::hac {

std::size_t Cells::Hash::operator()(const Key& key) const {
  std::size_t hash = key.halvings;
  boost::hash_range(hash, key.index.begin(), key.index.end());
  return hash;
}

std::size_t Cells::bytes() const {
  constexpr std::size_t kHashNode = sizeof(Key) + 4 * sizeof(void*);
  return keys_.size() * (sizeof(Key) + sizeof(Place) + sizeof(float) + kHashNode);
}

Cells::Key Cells::key_of(const Place& place, int halvings) const {
  Key key{halvings};
  for (int i = 0; i < lattice_.axes(); ++i) {
    key.index[i] = static_cast<std::int32_t>(std::floor(place[i] * (1 << halvings)));
  }
  return key;
}

std::pair<Cells::Key, int> Cells::descend(const Place& place) const {
  for (int halvings = 0;; ++halvings) {
    const Key key = key_of(place, halvings);
    const auto found = numbers_.find(key);
    if (found == numbers_.end()) return {key, kNone};
    if (weights_[found->second] != kSplit) return *found;
  }
}

int Cells::find(const Place& place) const { return descend(place).second; }

int Cells::find_or_add(const Place& place) {
  const auto [key, found] = descend(place);
  if (found != kNone) return found;
  const int cell = size();
  numbers_.emplace(key, cell);
  keys_.push_back(key);
  points_.push_back(centre(cell));
  weights_.push_back(0);
  return cell;
}

int Cells::nearest(const Place& place) const {
  int best = find(place);
  if (best != kNone && visited(best)) return best;
  best = kNone;
  float least = kNever;
  const auto consider = [&](int cell) {
    if (cell == kNone || !visited(cell)) return;
    const float distance = lattice_.distance(place, points_[cell]);
    if (distance >= least) return;
    least = distance;
    best = cell;
  };
  for (int axis = 0; axis < lattice_.axes(); ++axis) {
    for (const float shift : {-1.0F, -0.5F, -0.25F, 0.25F, 0.5F, 1.0F}) {
      Place beside = place;
      beside[axis] += shift;
      consider(find(lattice_.wrapped(beside)));
    }
  }
  if (best != kNone) return best;
  for (int cell = 0; cell < size(); ++cell) consider(cell);
  return best;
}

Place Cells::centre(int cell) const {
  Place place{};
  for (int i = 0; i < lattice_.axes(); ++i) place[i] = (keys_[cell].index[i] + 0.5F) * side(cell);
  return place;
}

bool Cells::touch(int cell, int other) const {
  const float most = 0.501F * (side(cell) + side(other));
  return std::ranges::all_of(lattice_.way(centre(cell), centre(other)),
                             [most](float part) { return std::abs(part) <= most; });
}

void Cells::visit(int cell, const Place& place, float weight) {
  weights_[cell] += weight;
  const float share = weight / weights_[cell];
  for (int i = 0; i < lattice_.axes(); ++i)
    points_[cell][i] += share * (place[i] - points_[cell][i]);
}

bool Cells::split(int cell) {
  if (keys_[cell].halvings == kMostHalvings) return false;
  weights_[cell] = kSplit;
  return true;
}

void Cells::serialize(const Archive& archive) {
  archive.vector("cell_weights", weights_);
  const std::size_t count = weights_.size();
  const std::size_t axes = lattice_.axes();
  std::vector<std::int32_t> keys;
  Vector points;
  for (int cell = 0; cell < size(); ++cell) {
    keys.push_back(keys_[cell].halvings);
    keys.insert(keys.end(), keys_[cell].index.begin(), keys_[cell].index.begin() + axes);
    points.insert(points.end(), points_[cell].begin(), points_[cell].begin() + axes);
  }
  archive.vector("cell_keys", keys);
  archive.vector("cell_points", points);
  if (!archive.loading()) return;

  if (keys.size() != count * (axes + 1) || points.size() != count * axes) {
    archive.refuse("its cells have fields of unequal size");
  }
  keys_.assign(count, {});
  points_.assign(count, {});
  numbers_.clear();
  for (int cell = 0; cell < size(); ++cell) {
    Key& key = keys_[cell];
    key.halvings = keys[cell * (axes + 1)];
    std::copy_n(&keys[cell * (axes + 1) + 1], axes, key.index.begin());
    std::copy_n(&points[cell * axes], axes, points_[cell].begin());
    const float weight = weights_[cell];
    const bool split = weight == kSplit;
    if (key.halvings < 0 || key.halvings > kMostHalvings - split ||
        !(split || (weight >= 0 && std::isfinite(weight))) ||
        !(lattice_.distance(points_[cell], centre(cell)) <= kMaxAxes) ||
        !numbers_.emplace(key, cell).second) {
      archive.refuse("its cells are out of range");
    }
  }
}

}  // namespace hindsight::hac

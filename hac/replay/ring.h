#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include <hindsight/common/options/options.h>
#include <hindsight/common/support/archive.h>
#include <hindsight/common/support/random.h>

namespace hindsight::hac {

// The newest rows of a stream, each known by its number in that stream. Memory is reserved at the
// start, and touched only as rows arrive.
template <class T>
class Ring {
 public:
  // `capacity` is rounded down to a power of two.
  Ring(int width, std::size_t capacity) : width_(width), capacity_(std::bit_floor(capacity)) {
    cells_.reserve(width_ * capacity_);
  }

  std::int64_t begin() const { return begin_; }
  std::int64_t end() const { return end_; }
  int size() const { return static_cast<int>(end_ - begin_); }
  std::int64_t draw(Random& random) const { return begin_ + random.below(size()); }

  std::span<T> operator[](std::int64_t row) { return {&cells_[offset(row)], width_}; }
  std::span<const T> operator[](std::int64_t row) const { return {&cells_[offset(row)], width_}; }

  std::span<T> push() {
    if (end_ < capacity_) cells_.resize(cells_.size() + width_);
    if (size() == capacity_) pop();
    return (*this)[end_++];
  }

  void pop() { ++begin_; }

  void serialize(const Archive& archive) {
    archive.value("begin", begin_);
    archive.value("end", end_);
    if (begin_ < 0 || begin_ > end_ || end_ > kMaxCount || end_ - begin_ > capacity_) {
      archive.refuse("its replay is larger than replay_steps allows");
    }
    cells_.resize(width_ * std::min(end_, capacity_));
    archive.array("rows", std::span(cells_));
  }

 private:
  std::size_t offset(std::int64_t row) const { return (row & (capacity_ - 1)) * width_; }

  std::size_t width_;
  std::int64_t capacity_;
  std::int64_t begin_ = 0;
  std::int64_t end_ = 0;
  std::vector<T> cells_;
};

}  // namespace hindsight::hac

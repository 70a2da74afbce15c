#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include <hindsight/common/support/archive.h>

namespace hindsight::hierq {

// Stores lists as two tensors: their sizes, and all their items. Loading keeps the number of
// lists, and refuses an item that is not `valid`.
template <class Item, class Valid>
void serialize_lists(const Archive& archive, std::vector<std::vector<Item>>& lists, Valid valid) {
  std::vector<std::uint32_t> sizes;
  std::vector<Item> items;
  if (!archive.loading()) {
    for (const std::vector<Item>& list : lists) sizes.push_back(list.size());
    items.reserve(std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}));
    for (const std::vector<Item>& list : lists) items.insert(items.end(), list.begin(), list.end());
  }
  archive.vector("sizes", sizes);
  archive.vector("items", items);
  if (!archive.loading()) return;

  if (sizes.size() != lists.size() ||
      std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) != items.size() ||
      !std::ranges::all_of(items, valid)) {
    archive.refuse("its tables do not fit the task");
  }
  auto next = items.begin();
  for (std::size_t index = 0; index < lists.size(); next += sizes[index++]) {
    lists[index].assign(next, next + sizes[index]);
  }
}

}  // namespace hindsight::hierq

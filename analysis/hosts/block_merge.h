#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace headroom {

/// Gives in order the items of blocks that are too many to hold, and that can be read again.
///
/// Of each block it holds only the next items: a few at first, and then up to 63 times as many as it has taken. So a
/// block is read twice as a rule, and one that is far ahead, but for some stragglers, takes little room.
template <class Item>
class BlockMerge {
 public:
  /// Gives a block's items, the same each time.
  using Read = std::function<std::vector<Item>(std::size_t block)>;

  BlockMerge(std::size_t blocks, Read read) : read_(std::move(read)) {
    for (std::size_t number = 0; number < blocks; ++number) {
      if (Block block{number}; refill(block)) heap_.push_back(std::move(block));
    }
    std::ranges::make_heap(heap_, comes_later);
  }

  /// The least that is left; null after the last.
  [[nodiscard]] const Item* item() const { return heap_.empty() ? nullptr : &heap_.front().held.back(); }

  void next() {
    std::ranges::pop_heap(heap_, comes_later);
    Block& block = heap_.back();
    block.held.pop_back();
    if (block.held.empty() && !refill(block)) return heap_.pop_back();
    std::ranges::push_heap(heap_, comes_later);
  }

 private:
  static constexpr std::size_t kHeldAtFirst = 1024;
  static constexpr std::size_t kGrowth = 64;

  struct Block {
    std::size_t number = 0;
    std::size_t taken = 0;   ///< Its least so many are held, or have been given.
    bool has_more = true;    ///< Beyond those.
    std::vector<Item> held;  ///< The least is last.
  };

  static constexpr auto comes_later = [](const Block& one, const Block& other) {
    return other.held.back() < one.held.back();
  };

  /// False if it has none left.
  bool refill(Block& block) const {
    if (!block.has_more) return false;
    std::vector<Item> items = read_(block.number);
    const auto first = items.begin() + block.taken;
    block.taken = std::min(std::max(kHeldAtFirst, kGrowth * block.taken), items.size());
    block.has_more = block.taken < items.size();
    const auto end = items.begin() + block.taken;
    std::nth_element(items.begin(), end, items.end());
    std::nth_element(items.begin(), first, end);
    block.held.assign(first, end);
    std::ranges::sort(block.held, std::greater());
    return !block.held.empty();
  }

  Read read_;
  std::vector<Block> heap_;
};

}  // namespace headroom

#include "analysis/hosts/block_merge.h"

#include <doctest/doctest.h>

#include <numeric>
#include <random>

namespace headroom {
namespace {

struct Blocks {
  BlockMerge<int> merge() {
    return {items.size(), [this](std::size_t block) {
              ++reads;
              return items[block];
            }};
  }

  std::vector<std::vector<int>> items;
  int reads = 0;
};

TEST_CASE_FIXTURE(Blocks, "blocks of any length merge into what a sort gives, with every repeat") {
  std::mt19937 random(1);
  std::vector<int> sorted;
  for (const int length : {0, 1, 1023, 1024, 1025, 0, 65'536, 65'537}) {
    items.emplace_back(length);
    for (int& item : items.back()) item = sorted.emplace_back(static_cast<int>(random() % 500));
  }
  std::ranges::sort(sorted);
  std::vector<int> merged;
  for (auto all = merge(); all.item() != nullptr; all.next()) merged.push_back(*all.item());
  CHECK(merged == sorted);
  CHECK(reads == 5 * 1 + 2 * 2 + 3);  // Once up to 1,024 items, and twice up to 65,536.
}

TEST_CASE_FIXTURE(Blocks, "a block is not read again for its stragglers") {
  for (int block = 0; block < 10; ++block) {
    std::vector<int>& own = items.emplace_back(2000);
    std::iota(own.begin(), own.end(), 2000 * (block + 1));
    own.back() = block;
  }
  auto all = merge();
  for (int straggler = 0; straggler < 10; ++straggler, all.next()) CHECK(*all.item() == straggler);
  CHECK(*all.item() == 2000);
  CHECK(reads == 10);
}

}  // namespace
}  // namespace headroom

#pragma once

#include <utility>
#include <vector>

namespace headroom::capacity {

/// The item joins at the back, and moves forward past each neighbour that it precedes. Some of Hadoop's orders have
/// cycles, for which a library's sort is undefined.
template <typename Item, typename Precedes>
void join_line(std::vector<Item>& line, Item item, Precedes precedes) {
  line.push_back(item);
  for (std::size_t at = line.size() - 1; at > 0 && precedes(line[at], line[at - 1]); --at)
    std::swap(line[at], line[at - 1]);
}

}  // namespace headroom::capacity

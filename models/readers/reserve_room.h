#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace headroom {

/// Asks for huge pages too: faulting small ones in would be a third of the time that reading takes.
template <typename Item>
void reserve_room(std::vector<Item>& items, std::size_t count) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  items.reserve(count);
  void* start = items.data();
  std::size_t bytes = count * sizeof(Item);
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
}

}  // namespace headroom

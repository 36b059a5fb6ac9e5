#include "cli/heap.h"

#include <malloc.h>

#include <array>
#include <vector>

#include "models/readers/reserve_room.h"

namespace headroom {

void prepare_heap() {
  constexpr int kLargestOnHeap = 31 << 20;  // Near the most that glibc takes.
  mallopt(M_MMAP_THRESHOLD, kLargestOnHeap);
  mallopt(M_TRIM_THRESHOLD, 4 * kLargestOnHeap);
  std::array<std::vector<char>, 2> room;
  for (std::vector<char>& part : room) reserve_room(part, 30 << 20);
}

}  // namespace headroom

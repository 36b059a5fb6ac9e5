#include "sim/calendar.h"

#include <algorithm>
#include <bit>

namespace headroom {

std::size_t Calendar::bucket_of(Time end) const {
  const std::size_t level = (std::bit_width(static_cast<std::uint64_t>(end ^ last_) | 1U) - 1) / kDigitBits;
  return level * kPerLevel + (static_cast<std::uint64_t>(end) >> (kDigitBits * level)) % kPerLevel;
}

void Calendar::put(Entry entry) {
  const std::size_t index = bucket_of(entry.end);
  Bucket& bucket = buckets_[index];
  bucket.earliest = std::min(bucket.earliest, entry.end);
  bucket.entries.push_back(entry);
  filled_[index / 64] |= std::uint64_t{1} << (index % 64);
}

void Calendar::add(Entry entry) {
  put(entry);
  next_ = std::min(next_, entry.end);
}

Time Calendar::earliest() const {
  for (std::size_t word = bucket_of(last_) / 64; word < filled_.size(); ++word) {
    if (filled_[word] != 0) return buckets_[word * 64 + std::countr_zero(filled_[word])].earliest;
  }
  return kNever;
}

void Calendar::take(std::vector<Entry>& due) {
  const std::size_t index = bucket_of(next_);
  Bucket& bucket = buckets_[index];
  last_ = next_;
  due.clear();
  for (const Entry& entry : bucket.entries) {
    if (entry.end == last_) {
      due.push_back(entry);
    } else {
      put(entry);  // Always to a lower level.
    }
  }
  // A bucket keeps its storage for the next round of the wheel, but not that of a burst.
  constexpr std::size_t kKept = 256;
  if (bucket.entries.capacity() > kKept) bucket.entries = std::vector<Entry>();
  bucket.entries.clear();
  bucket.earliest = kNever;
  filled_[index / 64] &= ~(std::uint64_t{1} << (index % 64));
  next_ = earliest();
}

}  // namespace headroom

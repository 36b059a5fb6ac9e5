#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/task.h"

namespace headroom {

/// When tasks are due to end. Those of one instant come out in the order they went in.
///
/// A radix heap: an entry lies at the level of the highest digit in which its time differs from the last time taken, so
/// it is moved once or twice in all, where a binary heap would compare it twenty times.
class Calendar {
 public:
  struct Entry {
    Time end;
    TaskId task;
    std::uint32_t ticket;  ///< Lets the owner cancel an entry, by no longer honouring this.
  };

  /// The end must be later than any time taken.
  void add(Entry entry);
  /// The earliest end, or kNever.
  [[nodiscard]] Time next() const { return next_; }
  /// Those entries, perhaps with some that follow soon after, in no order.
  [[nodiscard]] std::span<const Entry> coming() const { return buckets_[bucket_of(next_)].entries; }
  /// Replaces `due` by the entries at `next()`, which leave the calendar.
  void take(std::vector<Entry>& due);

 private:
  static constexpr std::size_t kDigitBits = 10;  ///< So the levels span a second, 17 minutes, 12 days and so on.
  static constexpr std::size_t kPerLevel = 1 << kDigitBits;
  static constexpr std::size_t kBuckets = (64 / kDigitBits + 1) * kPerLevel;

  struct Bucket {
    Time earliest = kNever;
    std::vector<Entry> entries;
  };

  [[nodiscard]] std::size_t bucket_of(Time end) const;
  [[nodiscard]] Time earliest() const;
  void put(Entry entry);

  std::vector<Bucket> buckets_{kBuckets};
  std::array<std::uint64_t, kBuckets / 64> filled_{};
  Time last_ = 0;
  Time next_ = kNever;
};

}  // namespace headroom

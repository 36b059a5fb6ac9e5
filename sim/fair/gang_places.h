#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/fair/arithmetic.h"

namespace headroom::fair {

/// Headroom's own: what the gangs that found too few places tell of other gangs, until anything changes.
template <std::size_t W>
class GangPlaces {
 public:
  /// The hosts have room for no more than so many containers of this size. `changes` is the books' count.
  void note(std::uint64_t changes, const Amount<W>& size, std::int64_t places) {
    if (std::exchange(changes_, changes) != changes) counts_.clear();
    if (counts_.size() < kMostCounts) counts_.push_back({size, places});
  }

  [[nodiscard]] bool are_too_few(std::uint64_t changes, const Amount<W>& size, std::int64_t tasks) const {
    return changes == changes_ && std::ranges::any_of(counts_, [&](const Count& count) {
             return count.places < tasks && fits(count.size, size);
           });
  }

 private:
  static constexpr std::size_t kMostCounts = 32;  ///< Beyond that, a look at the hosts may be quicker.

  struct Count {
    Amount<W> size;
    std::int64_t places;
  };

  std::uint64_t changes_ = 0;
  std::vector<Count> counts_;
};

}  // namespace headroom::fair

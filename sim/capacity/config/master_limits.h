#pragma once

// What a leaf's masters may hold, for the scheduler at either width and for `validate`.

#include "sim/capacity/config/queue.h"

namespace headroom::capacity {

/// `seen` is the most that the leaf was last offered of the default partition.
template <std::size_t Width>
BasicAmount<Width> master_budget(const BasicCalculator<Width>& calculator, const BasicAmount<Width>& step,
                                 const Share& share, PartitionId partition, const BasicAmount<Width>& seen) {
  const BasicAmount<Width> guarantee = share.guarantee;
  const bool seen_more = partition == kDefaultPartition && calculator.fits(guarantee, seen);
  return calculator.scale_up(seen_more ? seen : guarantee, share.master_percent, step);
}

/// That of a user who is entitled to `part` of the leaf, before it is cut down to the leaf's.
template <std::size_t Width>
BasicAmount<Width> user_master_budget(const BasicCalculator<Width>& calculator, const BasicAmount<Width>& step,
                                      const Share& share, float user_limit_factor, float part) {
  const float fraction =
      user_limit_factor == -1 ? share.master_percent : share.master_percent * part * user_limit_factor;
  return calculator.scale_up(share.guarantee, fraction, step);
}

}  // namespace headroom::capacity

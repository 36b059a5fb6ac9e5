#pragma once

#include "sim/fair/records.h"
#include "sim/yarn/calculator.h"

namespace headroom::fair {

/// Resources.fitsIn, which looks at every type under every policy.
template <std::size_t W>
bool fits(const Amount<W>& amount, const Amount<W>& room) {
  bool all = true;
  for (std::size_t type = 0; type < W; ++type) all &= amount[type] <= room[type];
  return all;
}

/// Resources.subtractFromNonNegative, which lets the types beyond memory and vcores fall below 0.
template <std::size_t W>
Amount<W> minus_to_zero(Amount<W> amount, const Amount<W>& part) {
  amount -= part;
  for (std::size_t type = 0; type < yarn::kNarrow; ++type) amount[type] = std::max<std::int64_t>(amount[type], 0);
  return amount;
}

/// What FSAppAttempt.isUsageBelowShare compares: the memory, or under `drf` the largest part of the cluster.
template <std::size_t W>
double size_of(Order order, const Amount<W>& cluster, const auto& amount) {
  if (order != Order::kDrf) return static_cast<double>(amount[kMemory]);
  double most = 0;
  for (std::size_t type = 0; type < W; ++type) {
    if (cluster[type] != 0)
      most = std::max(most, static_cast<double>(amount[type]) / static_cast<double>(cluster[type]));
  }
  return most;
}

}  // namespace headroom::fair

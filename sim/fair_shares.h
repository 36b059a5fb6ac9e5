#pragma once

#include <span>
#include <vector>

#include "sim/ledger.h"

namespace headroom {

/// By queue, over all partitions.
std::vector<Resources> guarantees(const Ledger& ledger, const Cluster& cluster);

/// As Scheduler::instantaneous_shares. In each partition, a parent's share is divided among its busy children in
/// proportion to their guarantees, as far as their maxima allow.
std::vector<Resources> shares_by_guarantee(const Ledger& ledger, const Cluster& cluster, std::span<const QueueId> busy);

}  // namespace headroom

#pragma once

#include <vector>

#include "sim/ledger.h"
#include "sim/scheduler.h"

namespace headroom {

/// A queue's steady share is its guarantee. In each partition, a parent's instantaneous share is divided among its busy
/// children in proportion to their guarantees, as far as their maxima allow.
std::vector<FairShare> shares_by_guarantee(const Ledger& ledger, const Cluster& cluster, const std::vector<bool>& busy);

}  // namespace headroom

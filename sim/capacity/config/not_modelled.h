#pragma once

#include "models/hadoop/section.h"

namespace headroom::capacity {

// A setting that would change the outcome is never passed over. One that the results would mean nothing without is
// refused, and these two then return false; any other is warned of.
bool check_cluster_is_modelled(const hadoop::Section& keys);
bool check_queue_is_modelled(const hadoop::Section& queue_keys);

/// Whether the queue is a parent of queues that are created as jobs arrive.
bool creates_queues(const hadoop::Section& queue_keys);

}  // namespace headroom::capacity

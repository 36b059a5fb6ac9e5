#pragma once

#include "sim/capacity/config/configuration.h"

namespace headroom::capacity {

// Traps are settings that Hadoop accepts and that seldom do what was meant. Each kind gives one warning.

/// Those in the sizes of requests and of hosts. The cluster may have no hosts.
void warn_of_size_traps(const Configuration& configuration, const Cluster& cluster, Warnings& warnings);

/// Those in what the queues get. The configuration's totals must not be zero.
void warn_of_queue_traps(const Configuration& configuration, Warnings& warnings);

}  // namespace headroom::capacity

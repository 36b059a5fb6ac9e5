#pragma once

// Hosts as LSF's commands print them.

#include <span>
#include <string>

#include "analysis/hosts/host_reading.h"

namespace headroom {

/// With raw run queues, the least loaded host first.
std::string lsload_text(std::span<const HostReading> hosts);
std::string lshosts_text(const Cluster& cluster);

}  // namespace headroom

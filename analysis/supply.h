#pragma once

#include <vector>

#include "models/cluster.h"
#include "sim/result.h"

namespace headroom {

/// What each partition's hosts have together.
std::vector<Resources> partition_sizes(const Cluster& cluster);
/// The resource types that some host has.
std::vector<std::size_t> offered_resources(const Cluster& cluster);
/// Those of them that the policy went by.
std::vector<std::size_t> scheduled_resources(const Cluster& cluster, const RunResult& result);

}  // namespace headroom

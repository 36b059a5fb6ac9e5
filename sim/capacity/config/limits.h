#pragma once

#include <optional>
#include <vector>

#include "sim/capacity/config/configuration.h"

namespace headroom::capacity {

/// What one queue gets of one partition, with every host up and no jobs.
struct Limits {
  QueueId queue = kRootQueue;
  PartitionId partition = kDefaultPartition;
  Share share;
  std::optional<Amount> master_limit;  ///< Of a leaf: the most that its masters may hold together.
};

/// By queue, each followed by those below it, then by partition.
std::vector<Limits> limits_when_idle(const Configuration& configuration);

}  // namespace headroom::capacity

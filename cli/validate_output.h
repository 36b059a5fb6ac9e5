#pragma once

#include <iosfwd>

#include "sim/capacity/config/configuration.h"

namespace headroom {

/// One row for each queue, partition and resource, in MiB and whole vcores.
void write_limits_csv(const capacity::Configuration& configuration, std::ostream& out);

/// For people: the tree of queues, once for each partition.
void write_limits_tree(const capacity::Configuration& configuration, std::ostream& out);

}  // namespace headroom

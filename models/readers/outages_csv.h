#pragma once

#include <vector>

#include "models/cluster.h"
#include "models/readers/line_reader.h"
#include "models/readers/trace_clock.h"

namespace headroom {

/// The `changes` of a cluster with these hosts. Throws InputError.
std::vector<HostChange> read_outages_csv(LineReader& lines, const std::vector<Host>& hosts, TraceClock& clock,
                                         Warnings& warnings);

}  // namespace headroom

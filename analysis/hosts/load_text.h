#pragma once

// The load of hosts and groups for a terminal, after RTM's Host Load and Group Load viewers.

#include <span>
#include <string>

#include "analysis/hosts/group_reading.h"

namespace headroom {

/// `0.55`, `40.00%`, `1.5G`, `2.0hr`; `-` if it is not known.
std::string format_load(LoadIndex index, double value);

// A table and its legend.
std::string host_load_text(std::span<const HostReading> hosts);
std::string group_load_text(std::span<const GroupReading> groups);

}  // namespace headroom

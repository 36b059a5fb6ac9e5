#pragma once

#include "models/import.h"
#include "models/readers/cluster_builder.h"
#include "models/readers/line_reader.h"

namespace headroom {

/// Headroom's own host list: one row a host, or a count of them. Throws InputError.
void read_hosts_csv(LineReader& lines, ClusterBuilder& builder, Import& import, Warnings& warnings);

}  // namespace headroom

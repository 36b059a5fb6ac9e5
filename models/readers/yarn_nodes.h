#pragma once

#include <string_view>

#include "models/import.h"
#include "models/readers/cluster_builder.h"
#include "models/readers/line_reader.h"
#include "models/readers/options.h"

namespace headroom {

// The ResourceManager's reply to /ws/v1/cluster/nodes: see docs/sources/yarn-nodes.md.

bool is_yarn_nodes(std::string_view start);
void read_yarn_nodes(LineReader& lines, ClusterBuilder& builder, Import& import, Options& options, Warnings& warnings);

}  // namespace headroom

#pragma once

#include <vector>

#include "models/readers/table.h"
#include "models/resources.h"

namespace headroom {

struct ResourceColumn {
  Table::Column column = 0;
  ResourceType type;
};

/// The columns that were not asked for by name, as resources. Throws InputError if two are the same one.
std::vector<ResourceColumn> resource_columns(const Table& table);

}  // namespace headroom

#include "models/readers/resource_columns.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/resource_names.h"

namespace headroom {

std::vector<ResourceColumn> resource_columns(const Table& table) {
  std::vector<ResourceColumn> columns;
  for (const Table::Column column : table.other_columns()) {
    const ResourceType type = resource_type(table.name(column));
    if (const auto twin = std::ranges::find(columns, type, &ResourceColumn::type); twin != columns.end()) {
      throw InputError(table.origin(), fmt::format("there are two columns for {}, '{}' and '{}'; keep one", type.name,
                                                   table.name(twin->column), table.name(column)));
    }
    columns.push_back({column, type});
  }
  return columns;
}

}  // namespace headroom

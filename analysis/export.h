#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace headroom {

std::vector<std::string> exported_tables();

/// Writes a table of a results file in full, as CSV. Throws InputError.
void export_table(const std::string& path, const std::string& table, std::ostream& out);

}  // namespace headroom

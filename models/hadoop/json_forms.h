#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/hadoop/files.h"

namespace headroom::hadoop {

/// Reads the JSON of Ambari, of EMR or of the `/scheduler-conf` reply: a file for each of Hadoop's that it stands for.
/// Throws InputError.
std::vector<File> read_json_forms(const std::string& path, std::string_view text);

}  // namespace headroom::hadoop

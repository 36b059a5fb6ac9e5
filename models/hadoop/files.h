#pragma once

#include <string>
#include <vector>

#include "models/hadoop/property.h"

namespace headroom::hadoop {

struct File {
  Source kind = Source::kCoreSite;
  std::vector<Property> properties;  ///< All of them, in order, each with `kind` as its source.
  std::vector<std::string> paths;    ///< Its own, then those it includes.
};

/// Reads one file, or those of a folder that a ResourceManager would. Throws InputError.
std::vector<File> read_files(const std::string& path);

}  // namespace headroom::hadoop

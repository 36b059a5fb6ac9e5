#pragma once

#include <string>
#include <vector>

#include "models/hadoop/property.h"

namespace headroom::hadoop {

/// The properties of one of Hadoop's XML files and of those it includes, in order. Throws InputError.
std::vector<Property> read_xml(const std::string& file);

}  // namespace headroom::hadoop

#pragma once

#include <string>

#include "models/settings/fields.h"

namespace headroom {

/// Fills a section from a YAML file. Throws InputError.
void read_yaml_file(const std::string& path, const Section& section);

/// Fills a list, a map or a message from YAML that a flag gave. Throws InputError.
void read_yaml_value(const std::string& text, const Origin& origin, const Section& section,
                     const Section::Field& field);

}  // namespace headroom

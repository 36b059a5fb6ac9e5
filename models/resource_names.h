#pragma once

#include <span>
#include <string>
#include <string_view>

#include "models/resources.h"

namespace headroom {

/// The resource that a user means by a name: it is in lower case, `ncpus` is `cpu`, `maxmem` is `memory`, and so on.
ResourceType resource_type(std::string_view name);

/// Any name is a possible resource, so this suggests fewer names than did_you_mean: `gpu` is no slip for `cpu`.
std::string suggest_for_resource(std::string_view name, std::span<const std::string> known);

}  // namespace headroom

#pragma once

#include <map>

#include "models/diagnostics.h"
#include "models/scenario.h"

namespace headroom {

namespace hadoop {
struct File;
}

/// What each path of `capacity.config` was found to hold.
using KeptConfigs = std::map<std::string, std::shared_ptr<const std::vector<hadoop::File>>>;

/// Replaces `capacity.config` by what those files say about scheduling, so that the scenario no longer needs them.
/// It reads only those that are not kept. Does nothing to a scenario of another policy. Throws InputError.
void resolve_hadoop(pb::Scenario& scenario, KeptConfigs& kept, Warnings& warnings);

}  // namespace headroom

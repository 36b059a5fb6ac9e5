#pragma once

#include "models/diagnostics.h"
#include "models/scenario.h"

namespace headroom {

/// Replaces `capacity.config` by what those files say about scheduling, so that the scenario no longer needs them.
/// Does nothing to a scenario of another policy. Throws InputError.
void resolve_hadoop(pb::Scenario& scenario, Warnings& warnings);

}  // namespace headroom

#pragma once

#include "models/scenario.h"

namespace headroom {

/// Gives the scenario the workload that the what-ifs of its traces describe, and notes what was done. Throws
/// InputError.
void reshape_workload(const pb::Scenario& settings, Scenario& scenario);

}  // namespace headroom

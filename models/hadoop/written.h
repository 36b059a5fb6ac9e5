#pragma once

#include <vector>

#include "models/hadoop/property.h"
#include "models/scenario.h"

namespace headroom::hadoop {

/// Every Hadoop property of a scenario, as written: the files', then its queues', then its own. Opens no file, so a
/// change to a resolved scenario takes effect. Throws InputError for a queue with a bad name.
std::vector<Property> written_properties(const pb::Scenario& scenario);

}  // namespace headroom::hadoop

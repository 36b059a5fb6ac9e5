#pragma once

#include "analysis/timeline/results_file.h"

namespace headroom {

/// The first step at which the largest share of any scheduled resource of the cluster was allocated.
Time peak_allocation_time(const ResultsFile& file);

}  // namespace headroom

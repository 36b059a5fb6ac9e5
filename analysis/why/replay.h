#pragma once

#include <vector>

#include "analysis/timeline/results_file.h"
#include "models/diagnostics.h"
#include "sim/onlooker.h"

namespace headroom {

/// Runs a results file's scenario again before these onlookers, so that no run has to pay for detail that nobody asks
/// for. Warns if the tasks come out otherwise than the file has them, as they may under another version.

RunResult replay(const ResultsFile& file, const std::vector<Onlooker*>& onlookers, Warnings& warnings);

}  // namespace headroom

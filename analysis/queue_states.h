#pragma once

#include <vector>

#include "analysis/timeline/results_file.h"
#include "models/diagnostics.h"
#include "sim/recorder.h"

namespace headroom {

/// By queue and partition.
using QueueStates = std::vector<std::vector<QueueState>>;

/// After any instant: from the timeline if that has it, or else from a replay.
QueueStates queue_states(const ResultsFile& file, Time time, Warnings& warnings);

}  // namespace headroom

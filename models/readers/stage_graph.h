#pragma once

#include <vector>

#include "models/trace.h"

namespace headroom {

/// Sets each job's critical path. If some stages wait for each other, it stops and returns them: each waits for the
/// next, and the last for the first.
[[nodiscard]] std::vector<StageId> find_critical_paths(Trace& trace);

}  // namespace headroom

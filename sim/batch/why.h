#pragma once

#include "sim/batch/pass.h"

namespace headroom::batch {

/// What holds a request back, by the same checks that a pass makes.
Cause find_cause(const State& state, const Request& request);
Explanation explain(const State& state, const Pass& pass, const Request& request);
Explanation why_not_preempting(const State& state, const Request& request);

}  // namespace headroom::batch

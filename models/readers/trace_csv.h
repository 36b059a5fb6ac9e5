#pragma once

#include "models/readers/line_reader.h"
#include "models/readers/trace_context.h"

namespace headroom {

/// Headroom's own trace format: one row a stage. Throws InputError.
void read_trace_csv(LineReader& lines, TraceContext& context);

}  // namespace headroom

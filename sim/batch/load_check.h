#pragma once

#include "sim/batch/state.h"

namespace headroom::batch {

/// By then the 15-minute run queue is within a millionth of its input.
constexpr Time kSettlingTime = 210 * kMinute;

/// LSF's periodic look at each host: it suspends work at a loadStop, and resumes it once loadSched is met again.
void check_load(State& state);

/// kNever once the load of every host has settled, since a check could then change nothing.
Time next_load_check(const State& state);

}  // namespace headroom::batch

#pragma once

// The ways in which a round chooses victims, in the order they run. They share its budget.

#include "sim/capacity/preemption/round.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// Takes from the leaves that hold more than their ideal.
void select_between_queues(Round& round, PlanOptions options, PreemptionRule rule);

}  // namespace headroom::capacity::HEADROOM_WIDTH

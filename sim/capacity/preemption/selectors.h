#pragma once

// The ways in which a round chooses victims, in the order they run. They share its budget.

#include "sim/capacity/preemption/round.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// Clears hosts for the reservations of queues with priority. It may also move a reservation, which happens at once.
void select_by_queue_priority(Round& round, State& state);

/// Clears hosts for any reservation, the cheapest first.
void select_for_reservations(Round& round);

/// Takes from the leaves that hold more than their ideal. False if it met a queue at which Hadoop abandons the round.
bool select_between_queues(Round& round, PlanOptions options, PreemptionRule rule);

/// Takes from the jobs of a leaf for its other jobs, by user limit and priority.
void select_within_queues(Round& round);

/// Hadoop mistakes a managed parent with no children for a leaf, and fails on it.
inline bool abandons_round(const Queue& queue) {
  return queue.managed && queue.children.empty() && !queue.preemption_disabled;
}

}  // namespace headroom::capacity::HEADROOM_WIDTH

#pragma once

// The order in which a parent tries its children. It is put right only when a walk needs it.

#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// The queue's load or demand has changed.
inline void unsettle(Usage& usage, Pass pass) {
  Usage::Place& place = usage.place[pass];
  if (place.stale || usage.parent == nullptr) return;
  place.stale = true;
  usage.parent->children[pass].stale.push_back(&usage);
}

/// Whether a walk in this pass goes into the queue at all.
inline bool has_demand(const Usage& usage, Pass pass) {
  if (pass == kOwnPass) return usage.asking > 0 && usage.share->accessible;
  return usage.in_default->asking > 0;
}

/// The children that have demand, in order.
const Lineup<Usage>& children_in_order(const State& state, Usage& parent, Pass pass);

/// Starts the order of a parent's children afresh, as their shares have changed.
void reorder_children(State& state, Node& parent);

}  // namespace headroom::capacity::HEADROOM_WIDTH

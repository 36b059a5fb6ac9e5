#pragma once

// When a request that has reserved a host for each of its tasks may reserve yet another.

#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// The position from which the request may take one more host, if nothing but retries happens until then.
/// While that is far off, an earlier one at which to ask again: as a rule something else has happened by then.
Tick may_grow_from(const State& state, const Request& request);

/// The same, remembered.
inline Tick growth_tick(const State& state, Request& request) {
  if (request.pending > std::ssize(request.reserved)) return {};
  Retries& retries = request.retries;
  if (!retries.planned || (retries.enough_at != Tick{} && retries.enough_at <= state.position)) {
    const Tick from = may_grow_from(state, request);
    retries.enough_at = from <= state.position ? Tick{} : from;
    retries.planned = true;
  }
  return retries.enough_at;
}

/// What the request waits for, or how long it has waited, has changed.
inline void replan(Request& request) {
  request.retries.planned = false;
  ++request.app->leaf->request_changes;
}

/// The request has gained or lost a reservation.
inline void reset_retries(const State& state, Request& request) {
  request.retries.counted = 0;
  request.retries.counted_to = state.position;
  replan(request);
}

/// Counts the skipped ticks so far. Call it before the request's hosts change in a way that keeps its retries.
void count_skipped_retries(const State& state, Request& request);

}  // namespace headroom::capacity::HEADROOM_WIDTH

#pragma once

// The tests that stand between an active job and a host. None changes anything, so that the walk and the question of
// why a job waits can share them.

#include <optional>

#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// The most that a queue may hold in this walk.
inline Amount limit_in_walk(const State& state, const Usage& usage, Pass pass, const Amount& given) {
  return pass == kOwnPass ? state.min(usage.maximum, given) : state.totals.partitions[usage.partition];
}

/// What a parent has left for its children, before each child's own use is added back.
inline Amount left_for_children(const State& state, const Usage& parent, const Amount& given) {
  return state.min(given, parent.maximum) - parent.used;
}

/// Whether the queue is below its limit, if need be by giving up these reservations.
inline bool has_room(const State& state, const Usage& usage, const Amount& limit, const Amount& reserved) {
  return state.compare(state.settings.continue_looking ? usage.used - reserved : usage.used, limit) < 0;
}

/// Hadoop counts on a parent's reserved memory and vcores in the default partition, whatever the host's.
inline bool parent_has_room(const State& state, const Usage& parent, const Amount& limit) {
  const Amount& reserved = parent.in_default->reserved;
  return has_room(state, parent, limit, {{reserved[kMemory], reserved[kCpu]}});
}

/// How far the job's user is over their limit, which is zero if they are not. Nothing if that shuts the job out.
inline std::optional<Amount> user_overrun(const State& state, const App& app, PartitionId partition,
                                          const Amount& limit) {
  const Amount& used = app.user->in[partition].used;
  if (state.compare(used, limit) <= 0) return Amount{};
  const Amount unreserved = app.user->in[kDefaultPartition].used - app.in[kDefaultPartition].reserved;
  if (!state.settings.continue_looking || unreserved == used) return std::nullopt;  // No need to compare again.
  return state.compare(unreserved, limit) <= 0 ? std::optional(used - limit) : std::nullopt;
}

/// If not, the request blocks its leaf, and the headroom is kept for it.
inline bool fits_headroom(const State& state, const Request& request, PartitionId partition, const Amount& headroom) {
  if (!state.settings.continue_looking) return state.calculator.fits(request.size, headroom);
  return state.calculator.fits(request.size, headroom + request.app->in[partition].reserved);
}

/// How far a request would take its leaf or its user past their limit. Nothing if it would not.
inline std::optional<Amount> squeeze(const State& state, const Request& request, const Amount& headroom,
                                     const Amount& over) {
  if (!state.settings.continue_looking) return std::nullopt;
  if (over.is_zero() && state.calculator.fits(request.size, headroom)) return std::nullopt;
  const Amount excess = state.max(request.size - headroom, over);
  return state.calculator.any_positive(excess) ? std::optional(excess) : std::nullopt;
}

/// The first queue from the leaf up whose maximum this much more would pass in some type; null if there is none.
inline const Usage* first_past_maximum(const State& state, const Usage& leaf, Pass pass, const Amount& more) {
  for (const Usage* usage = &leaf; usage != nullptr; usage = usage->parent) {
    const Amount& maximum = pass == kOwnPass ? usage->maximum : state.totals.partitions[usage->partition];
    if (!state.calculator.fits(usage->used + more, maximum)) return usage;
  }
  return nullptr;
}

}  // namespace headroom::capacity::HEADROOM_WIDTH

#pragma once

// FSAppAttempt.assignContainer: what a job does when it is offered a host. Looking changes nothing.

#include "sim/fair/lists.h"

namespace headroom::fair {

/// FSLeafQueue.computeMaxAMResource, with `idle` as the heartbeat found it.
template <std::size_t W>
Amount<W> master_limit(const QueueState<W>& leaf, const Amount<W>& idle) {
  Amount<W> limit;
  if (std::abs(leaf.config->master_share + 1) < 0.0001) {
    limit.of.fill(INT64_MAX);
    return limit;
  }
  for (std::size_t type = 0; type < W; ++type) {
    const std::int64_t base = leaf.share[type] != 0 ? leaf.share[type] : std::min(idle[type], leaf.maximum[type]);
    limit[type] = yarn::ceiling(static_cast<double>(base) * leaf.config->master_share);
  }
  return limit;
}

/// FSAppAttempt.isOverAMShareLimit. A job that awaits its master asks for nothing else.
template <std::size_t W>
bool is_over_master_limit(const App<W>& app, const Amount<W>& idle) {
  return app.awaits_master && !app.asking.empty() &&
         !fits(app.leaf->masters + app.asking.front()->size, master_limit(*app.leaf, idle));
}

/// What must start at once.
template <std::size_t W>
Amount<W> at_once(const Request<W>& request) {
  return request.gang ? request.size * request.pending : request.size;
}

/// FSQueue.fitsInMaxShare: the nearest queue whose maximum the request would pass, or null.
template <std::size_t W>
const QueueState<W>* maximum_in_the_way(const Request<W>& request) {
  for (const QueueState<W>* queue = request.app->leaf; queue != nullptr; queue = queue->parent) {
    if (!fits(queue->used + at_once(request), queue->maximum)) return queue;
  }
  return nullptr;
}

/// FSAppAttempt.hasContainerForNode.
template <std::size_t W>
bool is_eligible(const Request<W>& request, const HostState<W>& host) {
  return request.pending > 0 && fits(request.size, host.size) && maximum_in_the_way(request) == nullptr;
}

/// FSAppAttempt.isValidReservation.
template <std::size_t W>
bool keeps_reservation(const HostState<W>& host, const Amount<W>& idle) {
  const Request<W>& request = *host.reservation.request;
  return is_eligible(request, host) && !is_over_master_limit(*request.app, idle);
}

/// Hadoop has no gangs. One takes all its containers at once, from the first hosts that have room and are not reserved.
template <std::size_t W>
bool deal_gang(const State<W>& state, const Request<W>& gang, Parts* parts = nullptr) {
  if (state.gang_places.are_too_few(state.changes(), gang.size, gang.pending)) return false;
  const TaskShape shape = shape_of(state.engine.trace().stages[gang.stage], {});
  GangDealer dealer(shape, parts);
  for (HostId id = 0; id < state.hosts().size(); ++id) {
    const HostState<W>& host = state.host(id);
    if (host.up && !host.reserved() && fits(gang.size, host.free) &&
        dealer.offer(id, state.calculator.containers_in(host.free, gang.size, dealer.left())))
      return true;
  }
  if (shape.tasks_per_host == 0 && !state.exhaustive)
    state.gang_places.note(state.changes(), gang.size, shape.tasks - dealer.left());
  return false;
}

template <std::size_t W>
auto find_claim(std::vector<Claim<W>>& claims, const App<W>& app) {
  return std::ranges::find_if(claims, [&](const Claim<W>& claim) { return claim.app == &app && !claim.has_ended(); });
}

/// The request for which the job starts a container if that fits, and otherwise reserves the host. Null if it declines.
/// Only its first eligible request counts.
template <std::size_t W>
Request<W>* answer_to_offer(State<W>& state, const App<W>& app, HostId id, const Amount<W>& idle) {
  const HostState<W>& host = state.host(id);
  if (is_over_master_limit(app, idle)) return nullptr;
  for (Request<W>* request : app.asking) {
    if (!is_eligible(*request, host)) continue;
    if (fits(request->size, host.free)) return !request->gang || deal_gang(state, *request) ? request : nullptr;
    const bool reserves = !host.reserved() && may_reserve_if_starved(state, *request) && state.is_starved(app) &&
                          find_claim(state.claims[id], app) == state.claims[id].end();
    return reserves ? request : nullptr;
  }
  return nullptr;
}

}  // namespace headroom::fair

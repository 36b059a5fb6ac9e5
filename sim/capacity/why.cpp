#include "sim/capacity/why.h"

#include "sim/capacity/limits.h"
#include "sim/capacity/user_limit.h"

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

using Kind = Obstacle::Kind;

Obstacle before_activation(const State& state, const App& app) {
  const Leaf& leaf = *app.leaf;
  const PartitionId partition = app.master.partition;
  const Obstacle of_leaf{.kind = Kind::kLeafMasters,
                         .held = leaf.in[partition].masters,
                         .limit = leaf_master_limit(state, leaf, partition)};
  if (!state.calculator.fits(of_leaf.held + app.master.size, of_leaf.limit)) return of_leaf;
  const Obstacle of_user{.kind = Kind::kUserMasters,
                         .held = app.user->in[partition].masters,
                         .limit = user_master_limit(state, leaf, partition, app.user->weight)};
  if (!state.calculator.fits(of_user.held + app.master.size, of_user.limit)) return of_user;
  return {.kind = Kind::kNotActivated};
}

/// A maximum that is the whole partition is no setting's doing: it is the hosts that are full.
std::optional<Obstacle> at_maximum(const State& state, const Request& request) {
  const Usage& leaf = request.app->leaf->node->in[request.partition];
  const Usage* full = first_past_maximum(state, leaf, kOwnPass, request.size);
  while (full != nullptr && full->parent != nullptr && full->maximum == full->parent->maximum) {
    full = full->parent;
  }
  if (full == nullptr || full->parent == nullptr) return std::nullopt;
  const bool reached = state.compare(full->used, full->maximum) >= 0;
  return Obstacle{.kind = reached ? Kind::kQueueMaximum : Kind::kTooLargeForQueue,
                  .queue = full->node->id,
                  .held = full->used,
                  .limit = full->maximum};
}

std::optional<Obstacle> at_user_limit(const State& state, const Request& request) {
  const App& app = *request.app;
  const BaseLimit base = base_limit(state, *app.leaf, request.partition, kOwnPass);
  const Amount limit = limit_of(state, *app.user, base.amount);
  const Amount& used = app.user->in[request.partition].used;
  if (state.compare(used, limit) <= 0) return std::nullopt;
  return Obstacle{.kind = base.capped ? Kind::kUserCap : Kind::kUserShare, .held = used, .limit = limit};
}

std::optional<Obstacle> on_hosts(const State& state, const Request& request) {
  Obstacle obstacle{.kind = Kind::kHostsTooSmall};
  for (const HostState& host : state.hosts) {
    const bool lent = request.partition == kDefaultPartition && state.lends(host.partition) &&
                      (!request.is_master() || state.settings.masters_may_borrow);
    if (!host.up || (host.partition != request.partition && !lent) || !state.calculator.fits(request.size, host.size))
      continue;
    if (!state.calculator.fits(request.size, host.free)) {
      if (obstacle.kind == Kind::kHostsTooSmall) obstacle.kind = Kind::kNoRoom;
    } else if (host.reserved() && host.reservation.request != &request) {
      obstacle = {.kind = Kind::kReserved, .ahead = host.reservation.request};
    } else {
      return std::nullopt;
    }
  }
  obstacle.held = state.root->in[request.partition].used - state.root->in[request.partition].reserved;
  obstacle.limit = state.totals.partitions[request.partition];
  return obstacle;
}

Obstacle when_active(const State& state, const Request& request, const WalkNotes* notes) {
  if (!request.app->leaf->queue->shares[request.partition].accessible) return {.kind = Kind::kNoAccess};
  // A limit comes before the hosts, as room that came free would not help while it stands.
  if (const auto obstacle = at_maximum(state, request)) return *obstacle;
  if (const auto obstacle = at_user_limit(state, request)) return *obstacle;
  if (const auto obstacle = on_hosts(state, request)) return *obstacle;
  if (notes != nullptr && notes->failed != nullptr) return {.kind = Kind::kFailingAhead, .ahead = notes->failed};
  if (notes != nullptr && notes->blocked != nullptr) return {.kind = Kind::kBlockedAhead, .ahead = notes->blocked};
  return {.kind = Kind::kHeartbeat};
}

/// A job's first request in a partition decides for all that are behind it.
const Request& deciding(const Request& request) {
  return **std::ranges::find(request.app->asking, request.partition, &Request::partition);
}

}  // namespace

Obstacle find_obstacle(const State& state, const Gate& gate, const Request& request, const WalkNotes* notes) {
  const App& app = *request.app;
  if (state.hosts_up == 0) return {.kind = Kind::kNoHosts, .request = &request};
  if (app.phase == App::Phase::kHeld) {
    const Gate::Full full = gate.obstacle(app).value();
    return {.kind = Kind::kParallelApps, .request = &request, .queue = full.queue, .jobs = full.limit};
  }
  const Request& first = deciding(request);
  Obstacle obstacle =
      app.phase == App::Phase::kWaiting ? before_activation(state, app) : when_active(state, first, notes);
  obstacle.request = &first;
  if (obstacle.queue == kNone) obstacle.queue = app.leaf->node->id;
  return obstacle;
}

}  // namespace headroom::capacity::HEADROOM_WIDTH

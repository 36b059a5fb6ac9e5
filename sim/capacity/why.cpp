#include "sim/capacity/why.h"

#include <ranges>
#include <utility>

#include "sim/capacity/gangs.h"
#include "sim/capacity/limits.h"
#include "sim/capacity/user_limit.h"

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

/// Where both limits would let it in, it waits only because the leaf has not looked again.
Obstacle before_activation(const State& state, const App& app) {
  const MasterCheck of_leaf = check_leaf_masters(state, *app.leaf, app.master);
  const MasterCheck of_user =
      check_user_masters(state, app, user_master_limit(state, *app.leaf, app.master.partition, app.user->weight));
  const bool by_user = of_leaf.passes && !of_user.passes;
  const MasterCheck& check = by_user ? of_user : of_leaf;
  return {.kind = by_user ? CauseKind::kUserMasterLimit : CauseKind::kMasterLimit,
          .held = check.held,
          .limit = check.limit};
}

/// A maximum that is the whole partition is no setting's doing: it is the hosts that are full.
std::optional<Obstacle> at_maximum(const State& state, const Request& request) {
  const Usage& leaf = request.app->usage[request.partition];
  const Usage* full = first_past_maximum(state, leaf, kOwnPass, request.gang ? whole(request) : request.size);
  while (full != nullptr && full->parent != nullptr && full->maximum == full->parent->maximum) full = full->parent;
  if (full != nullptr && full->maximum.is_zero() && !state.totals.partitions[request.partition].is_zero() &&
      request.partition != kDefaultPartition)
    return Obstacle{.kind = CauseKind::kLabel, .queue = full->node->id};
  if (full == nullptr || full->parent == nullptr) return std::nullopt;
  return Obstacle{
      .kind = CauseKind::kQueueMaximum, .queue = full->node->id, .held = full->used, .limit = full->maximum};
}

std::optional<Obstacle> at_user_limit(const State& state, const Request& request) {
  const App& app = *request.app;
  const BaseLimit base = base_limit(state, *app.leaf, request.partition, kOwnPass);
  const Amount limit = limit_of(state, *app.user, base.amount);
  if (user_overrun(state, app, request.partition, limit) == Amount{}) return std::nullopt;
  return Obstacle{.kind = base.capped ? CauseKind::kUserLimit : CauseKind::kUserShare,
                  .held = app.user->in[request.partition].used,
                  .limit = limit};
}

std::optional<Obstacle> in_way_of_gang(const State& state, const Request& gang) {
  const App& app = *gang.app;
  if (reach_of(state, gang) == Reach::kPastUserCap) {
    return Obstacle{.kind = CauseKind::kUserLimit,
                    .held = app.user->in[gang.partition].used,
                    .limit = user_cap(state, *app.leaf, *app.user, gang.partition)};
  }
  if (fits_hosts(state, gang)) return std::nullopt;
  const Amount& used = state.root->in[gang.partition].used;
  const Amount& total = state.totals.partitions[gang.partition];
  const bool room_in_all = state.calculator.fits(used + whole(gang), total);
  return Obstacle{.kind = room_in_all ? CauseKind::kFragments : CauseKind::kHostsFull, .held = used, .limit = total};
}

bool is_nearly_full(const State& state, const Amount& held, const Amount& total) {
  return std::ranges::any_of(std::views::iota(std::size_t{0}, state.calculator.counted()),
                             [&](std::size_t type) { return 10 * held[type] > 9 * total[type]; });
}

/// In a full cluster some host nearly always has room, from a task's end to its next heartbeat. Faster heartbeats would
/// not help those that it does not go to.
std::optional<Obstacle> in_crowd(const State& state, const Request& request) {
  const Amount& used = state.root->in[request.partition].used;
  const Amount& total = state.totals.partitions[request.partition];
  if (!is_nearly_full(state, used, total)) return std::nullopt;
  const Amount pending =
      state.settings.types.request(state.engine.ledger().state(kRootQueue, request.partition).pending);
  if (state.calculator.fits(used + pending, total)) return std::nullopt;
  return Obstacle{.kind = CauseKind::kHostsFull, .held = used, .limit = total, .crowd = pending};
}

std::optional<Obstacle> survey_hosts(const State& state, const Request& request) {
  const Usage& root = state.root->in[request.partition];
  Obstacle obstacle{.kind = CauseKind::kHostsTooSmall,
                    .held = root.used - root.reserved,
                    .limit = state.totals.partitions[request.partition]};
  const bool may_borrow =
      request.partition == kDefaultPartition && (!request.is_master() || state.settings.masters_may_borrow);
  const bool room_in_all = state.calculator.fits(obstacle.held + request.size, obstacle.limit);
  for (const HostState& host : state.hosts) {
    const bool serves = host.partition == request.partition || (may_borrow && state.lends(host.partition));
    if (!host.up || !serves || !state.calculator.fits(request.size, host.size)) continue;
    if (!state.calculator.fits(request.size, host.free)) {
      if (obstacle.ahead == nullptr) obstacle.kind = room_in_all ? CauseKind::kFragments : CauseKind::kHostsFull;
    } else if (host.reserved() && !state.calculator.fits(host.reservation.request->size, host.free)) {
      obstacle.kind = CauseKind::kReserved;
      obstacle.ahead = host.reservation.request;
    } else {
      return std::nullopt;
    }
  }
  // What is left over on the hosts of a full cluster is no more than a task each.
  if (obstacle.kind == CauseKind::kFragments && is_nearly_full(state, obstacle.held + request.size, obstacle.limit)) {
    obstacle.kind = CauseKind::kHostsFull;
  }
  return obstacle;
}

}  // namespace

std::optional<Obstacle> Inquiry::on_hosts(const Request& request) const {
  if (std::exchange(surveyed_at_, state_.changes) != state_.changes) surveys_.clear();
  for (const auto& [other, obstacle] : surveys_) {
    if (other->size == request.size && other->partition == request.partition &&
        other->is_master() == request.is_master())
      return obstacle;
  }
  return surveys_.emplace_back(&request, survey_hosts(state_, request)).obstacle;
}

Obstacle Inquiry::when_active(const Request& request) const {
  if (!request.app->leaf->queue->shares[request.partition].accessible) return {.kind = CauseKind::kLabel};
  // A limit comes before the hosts, as room that came free would not help while it stands.
  if (const auto obstacle = at_maximum(state_, request)) return *obstacle;
  if (const auto obstacle = at_user_limit(state_, request)) return *obstacle;
  if (const auto obstacle = request.gang ? in_way_of_gang(state_, request) : on_hosts(request)) return *obstacle;
  if (const auto obstacle = in_crowd(state_, request)) return *obstacle;
  const WalkNotes* notes = heartbeats_.notes(request.partition);
  const Request* ahead = notes == nullptr ? nullptr : notes->failed != nullptr ? notes->failed : notes->blocked;
  if (ahead == nullptr) return {.kind = CauseKind::kHeartbeat};
  const Obstacle in_its_way = at_maximum(state_, *ahead).value_or(Obstacle{.queue = ahead->app->queue});
  return {.kind = CauseKind::kJobAhead, .queue = in_its_way.queue, .limit = in_its_way.limit, .ahead = ahead};
}

Obstacle Inquiry::obstacle(StageId stage) const {
  const App& app = *state_.request(stage).app;
  // A job's first request in a partition decides for all that are behind it.
  const Request& request = **std::ranges::find(app.asking, state_.request(stage).partition, &Request::partition);
  if (app.phase == App::Phase::kHeld) {
    const Gate::Full full = gate_.obstacle(app).value();
    return {.kind = CauseKind::kParallelJobs, .request = &request, .queue = full.queue, .jobs = full.limit};
  }
  Obstacle found{.kind = CauseKind::kHostsDown};
  if (state_.hosts_up > 0)
    found = app.phase == App::Phase::kWaiting ? before_activation(state_, app) : when_active(request);
  found.request = &request;
  if (found.queue == kNone) found.queue = app.queue;
  return found;
}

}  // namespace headroom::capacity::HEADROOM_WIDTH

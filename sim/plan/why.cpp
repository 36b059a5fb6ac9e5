#include "sim/plan/why.h"

#include <fmt/core.h>

#include <ranges>

#include "models/text/units.h"
#include "sim/accounting/describe.h"

namespace headroom::plan {
namespace {

/// The consumer that lends only for the shortest grace period, and whether that is its pool's.
std::pair<const Consumer*, bool> shortest_lending_grace(const Pools& pools) {
  const auto lending_grace = [](const Consumer& consumer) {
    return std::min(consumer.config->lendout_grace, consumer.config->pool_grace);
  };
  const Consumer& consumer = *std::ranges::min_element(pools.consumers(), {}, lending_grace);
  return {&consumer, consumer.config->pool_grace < consumer.config->lendout_grace};
}

Resources idle_reserve(const Consumer& consumer) { return consumer.use[kActual].held - consumer.use[kActual].below; }

/// What is in use, or is reserved for others than the leaf and those above it.
Resources kept_from(const Consumer& leaf, const Pools& pools) {
  Resources kept = pools.top().use[kActual].held;
  for (const Consumer* own = &leaf; own->depth > 0; own = own->parent) kept -= idle_reserve(*own);
  return kept;
}

/// The consumer that keeps the most of a metric idle, and from the leaf.
const Consumer& largest_reserver(const Consumer& leaf, const Pools& pools, std::size_t metric) {
  const auto idle = [&](const Consumer& consumer) {
    const auto [own, other] = sides(&leaf, &consumer);
    return own == other ? 0 : idle_reserve(consumer)[metric];
  };
  return *std::ranges::max_element(pools.consumers(), {}, idle);
}

/// The one with the longest grace among its victims or, if it is to have what others' leave over, among all those.
const Consumer& slowest_borrower(const State& state, const Reclaim& reclaim) {
  std::vector<const Consumer*> borrowers;
  for (const TaskId victim : reclaim.victims) borrowers.push_back(state.units[victim].group->leaf);
  for (const Consumer& consumer : state.pools.consumers()) {
    if (reclaim.victims.empty() && consumer.children.empty() && consumer.losing > 0) borrowers.push_back(&consumer);
  }
  const auto grace = [](const Consumer* consumer) { return consumer->config->reclaim_grace; };
  return borrowers.empty() ? *reclaim.group->leaf : *std::ranges::max(borrowers, {}, grace);
}

/// The metric that the most hosts have too little of, and how many those are.
std::pair<std::size_t, std::int64_t> scarcest_on_hosts(const State& state, const Plan& plan, const Shape& shape) {
  std::pair<std::size_t, std::int64_t> scarcest{0, -1};
  for (std::size_t metric = 0; metric < state.pools.metrics(); ++metric) {
    const auto is_short = [&](HostId host) {
      return state.hosts.serves(host, shape) && above_zero(state.hosts.free(host)[metric]) < shape.size[metric];
    };
    const auto hosts = std::ranges::count_if(plan.groups | std::views::join, is_short);
    if (hosts > scarcest.second) scarcest = {metric, hosts};
  }
  return scarcest;
}

/// The metric of which the least would be left, if that is under a tenth. What is left over on the hosts of a full plan
/// is no more than a task each, however the tasks are placed.
std::optional<std::size_t> nearly_used_up(const Pools& pools, const Shape& shape) {
  const auto fullness = [&](std::size_t metric) {
    const auto wanted = static_cast<double>(pools.top().use[kActual].used[metric] + shape.need[metric]);
    return shape.need[metric] > 0 ? wanted / static_cast<double>(pools.capacity()[metric]) : 0;
  };
  const std::size_t fullest = std::ranges::max(std::views::iota(std::size_t{0}, pools.metrics()), {}, fullness);
  return fullness(fullest) > 0.9 ? std::optional(fullest) : std::nullopt;
}

/// Other than the room that is held for a unit.
std::optional<Obstacle> obstacle_of(const Pools& pools, const RequestGroup& group) {
  const std::optional<Obstacle> obstacle = pools.obstacle(*group.leaf, kActual, *group.shape, 1);
  return obstacle && obstacle->kind == Obstacle::Kind::kHeld ? std::nullopt : obstacle;
}

/// What keeps the group waiting, which is the whole plan if no consumer's terms do.
Obstacle obstacle_or_plan(const Pools& pools, const RequestGroup& group) {
  Obstacle full{Obstacle::Kind::kFull, &pools.top()};
  full.metric = nearly_used_up(pools, *group.shape).value_or(std::countr_zero(group.shape->used));
  return obstacle_of(pools, group).value_or(full);
}

/// The leaf, or the nearest consumer above it that owns some of the metric.
const Consumer* owner_for(const Pools& pools, const Consumer& leaf, std::size_t metric) {
  for (const Consumer* each = &leaf; each != &pools.top(); each = each->parent) {
    if (each->terms.owned[metric] > 0) return each;
  }
  return &leaf;
}

/// A closed host still counts towards the plan, which may then seem to have room.
bool has_open_host(const State& state, const Shape& shape) {
  const auto is_open = [&](HostId host) { return state.engine.status(host) == HostStatus::kUp; };
  return std::ranges::any_of(state.hosts.classes(), [&](const HostClass& host_class) {
    return !host_class.hosts.empty() && state.hosts.serves(host_class.hosts.front(), shape) &&
           std::ranges::any_of(host_class.hosts, is_open);
  });
}

}  // namespace

/// A group's reclaims go to its units in order. Null if they do not reach to this stage.
const Reclaim* Why::reclaim() const {
  std::int64_t ahead = 0;
  for (const auto& [rank, request] : group_.requests) {
    if (ahead >= std::ssize(group_.reclaims)) break;
    if (request.stage == stage_) return &*std::next(group_.reclaims.begin(), ahead);
    ahead += request.waiting;
  }
  return nullptr;
}

/// Whether the hosts have room for the unit, with or without what is held for another.
bool Why::has_room_on_hosts(bool with_held_room) const {
  const Shape& shape = *group_.shape;
  if (with_held_room && shape.tasks == 1) return state_.hold.has_room_for(shape);
  GangDealer dealer(shape);
  return std::ranges::any_of(state_.plan.groups | std::views::join, [&](HostId host) {
    const std::int64_t room = state_.hosts.room_for(*group_.leaf, shape, host);
    return dealer.offer(host, with_held_room ? std::max(room, state_.hold.room_for(shape, host)) : room);
  });
}

/// The stage for which the group's first master would leave no room on the first host that has room for it.
StageId Why::crowded_out() const {
  if (const StageId stage = state_.masters.crowded_out(group_); stage != kNone) return stage;
  for (const HostId host : state_.plan.groups | std::views::join) {
    if (state_.hosts.room_for(*group_.leaf, *group_.shape, host) > 0) return state_.masters.crowded_out(group_, host);
  }
  return kNone;
}

/// For a unit that its consumer's terms allow.
CauseKind Why::lack_on_hosts() const {
  const Shape& shape = *group_.shape;
  const Hold& hold = state_.hold;
  const bool is_held_back = hold.group() != nullptr && !hold.yields_to(group_, kActual);
  if (!has_open_host(state_, shape)) return CauseKind::kHostsDown;
  if (shape.is_master && has_room_on_hosts(false)) {
    if (crowded_out() != kNone) return CauseKind::kDrivers;
    if (is_held_back) return CauseKind::kJobAhead;
  }
  if (is_held_back && hold.holds_room()) {
    const bool is_allowed = !state_.pools.obstacle(*group_.leaf, kActual, shape, 1);
    if (has_room_on_hosts(true) || (!is_allowed && has_room_on_hosts(false))) return CauseKind::kJobAhead;
  }
  return nearly_used_up(state_.pools, shape) ? CauseKind::kHostsFull : CauseKind::kFragments;
}

Cause Why::cause() const {
  const RequestGroup& group = group_;
  const Pools& pools = state_.pools;
  if (reclaim() != nullptr) return {CauseKind::kReclaimGrace, group.leaf->id};
  const std::optional<Obstacle> obstacle = obstacle_of(pools, group);
  if (!obstacle) return {lack_on_hosts(), group.leaf->id};
  if (obstacle->kind == Obstacle::Kind::kLimit) return {CauseKind::kQueueMaximum, obstacle->consumer->id};
  if (obstacle->kind == Obstacle::Kind::kNoShare) return {CauseKind::kNoShare, obstacle->consumer->id};
  if (obstacle->kind == Obstacle::Kind::kGate) return {CauseKind::kGraceGate, group.leaf->id};
  const std::int64_t need = group.shape->need[obstacle->metric];
  const std::int64_t capacity = pools.capacity()[obstacle->metric];
  if (need > capacity) return {CauseKind::kHostsDown, group.leaf->id};
  const bool idle_room = pools.top().use[kActual].used[obstacle->metric] + need <= capacity;
  return {idle_room ? CauseKind::kReserved : CauseKind::kHostsFull, group.leaf->id};
}

/// The unit has room, but that is for the work of another job, or for its own job's tasks.
Refusal Why::refusal_for_others(CauseKind kind) const {
  Refusal refusal{.reason = Reason::kDriversLeaveNoRoom, .stage = stage_, .queue = group_.leaf->id};
  if (kind == CauseKind::kDrivers) {
    refusal.held = state_.pools.top().use[kOnlyMasters].used;
    refusal.other_stage = crowded_out();
    return refusal;
  }
  const RequestGroup& held = *state_.hold.group();
  refusal.reason = state_.hold.holds_room() ? Reason::kRoomIsHeld : Reason::kDriversAreHeld;
  refusal.duration = state_.engine.now() - held.since;
  refusal.other_queue = held.leaf->id;
  refusal.other_stage = held.first_stage();
  return refusal;
}

Refusal Why::refusal() const {
  const Consumer& leaf = *group_.leaf;
  const Shape& shape = *group_.shape;
  const Pools& pools = state_.pools;
  const Obstacle obstacle = obstacle_or_plan(pools, group_);
  Refusal refusal{.stage = stage_,
                  .queue = obstacle.consumer->id,
                  .held = obstacle.consumer->use[kActual].used,
                  .asked = shape.need,
                  .limit = pools.capacity(),
                  .compared = 1U << obstacle.metric};
  const std::string of_metric = "." + state_.engine.cluster().resources[obstacle.metric].name;
  const auto blame = [&](Reason reason, const Consumer& consumer, std::string_view key, const std::string& part = "",
                         const char* better = nullptr) {
    refusal.reason = reason;
    refusal.other_queue = consumer.id;
    refusal.settings = {configuration_.setting(consumer.id, key, period_)};
    if (better != nullptr) refusal.remedies = {{{refusal.settings[0].name + part, better}}};
    return refusal;
  };
  const CauseKind cause = this->cause().kind;
  if (cause == CauseKind::kHostsDown && !has_open_host(state_, shape)) return {Reason::kAllHostsOut, stage_};
  if (cause == CauseKind::kJobAhead || cause == CauseKind::kDrivers) return refusal_for_others(cause);
  switch (cause) {
    case CauseKind::kReclaimGrace: {
      const Consumer& borrower = slowest_borrower(state_, *reclaim());
      refusal.duration = borrower.config->reclaim_grace;
      return blame(Reason::kReclaimGrace, borrower, "reclaim_grace", "", "0s");
    }
    case CauseKind::kQueueMaximum:
      refusal.limit = obstacle.consumer->terms.limit;
      return blame(Reason::kQueueMaximum, *obstacle.consumer, "limit", of_metric, "none");
    case CauseKind::kNoShare:
      refusal.limit = obstacle.consumer->terms.owned;
      refusal.compared = shape.used;
      return blame(Reason::kMayNotBorrow, *obstacle.consumer, "ratio", "", "1");
    case CauseKind::kGraceGate: {
      const auto [lender, of_pool] = shortest_lending_grace(pools);
      refusal.duration = leaf.config->reclaim_grace;
      refusal.remedies = {{{leaf.config->setting + ".reclaim_grace", "0s"}}};
      return blame(Reason::kLenderWantsShorterGrace, *lender, of_pool ? "pool_grace" : "lendout_grace");
    }
    case CauseKind::kReserved:
      refusal.held = kept_from(leaf, pools);
      return blame(Reason::kIdleRoomIsReserved, largest_reserver(leaf, pools, obstacle.metric), "reserved", of_metric,
                   "0");
    case CauseKind::kFragments: {
      const auto [metric, hosts] = scarcest_on_hosts(state_, state_.plan, shape);
      refusal.compared = 1U << metric;
      refusal.count = static_cast<double>(hosts);
      const char* other = leaf.config->placement == Placement::kStacked ? "balanced" : "stacked";
      return blame(Reason::kPlanInFragments, leaf, "placement", "", other);
    }
    default:
      return blame(obstacle_of(pools, group_) ? Reason::kPlanIsFull : Reason::kPlanIsNearlyFull,
                   *owner_for(pools, leaf, obstacle.metric), "owned");
  }
}

/// When a window that does not reclaim changed a consumer's terms, if others' work from before then still runs on
/// borrowed room. Otherwise 0.
Time Why::window_that_spares_work() const {
  if (state_.plan.reclaim_on_window_change) return 0;
  const auto last_change = [](const Consumer* each) {
    Time time = 0;
    for (; each != nullptr; each = each->parent) time = std::max(time, each->changed_at);
    return time;
  };
  for (const Consumer& leaf : state_.pools.consumers()) {
    if (&leaf == group_.leaf || leaf.newest == kNone || state_.pools.borrowed_share(leaf, kActual) == 0) continue;
    const Time changed_at = std::max(last_change(group_.leaf), last_change(&leaf));
    if (state_.units[leaf.newest].start < changed_at) return changed_at;
  }
  return 0;
}

/// A consumer that borrows with a lower priority than the unit's, or would keep the larger share without such a unit.
const Consumer* Why::rival() const {
  const Pools& pools = state_.pools;
  for (const Consumer* own = group_.leaf; own->depth > 0 && own->terms.ratio > 0; own = own->parent) {
    const double share = pools.dominant_share(*own, kProjected, group_, 1);
    for (const Consumer* other : own->parent->children) {
      if (other == own || other->terms.priority < own->terms.priority || pools.borrowed_share(*other, kProjected) == 0)
        continue;
      const Resources rest = pools.borrowed(*other, other->use[kProjected].held - group_.shape->need);
      if (other->terms.priority > own->terms.priority || pools.share(*other, rest, group_.shape->used) >= share)
        return other;
    }
  }
  return nullptr;
}

Refusal Why::not_reclaiming() const {
  if (cause().kind == CauseKind::kReserved) return {};  // Idle room cannot be reclaimed.
  const Consumer& leaf = *group_.leaf;
  const std::size_t metric = obstacle_or_plan(state_.pools, group_).metric;
  const Consumer& owner = *owner_for(state_.pools, leaf, metric);
  const auto setting = [&](std::string_view key) { return configuration_.setting(owner.id, key, period_); };
  Refusal refusal{.reason = Reason::kNothingToReclaim,
                  .stage = stage_,
                  .queue = leaf.id,
                  .held = owner.use[kActual].used,
                  .asked = group_.shape->need,
                  .limit = owner.terms.owned,
                  .compared = 1U << metric,
                  .other_queue = owner.id,
                  .settings = {setting("owned"), setting("ratio"), setting("priority")}};
  const auto blame_plan = [&](Reason reason, std::string_view key, const char* better) {
    refusal.reason = reason;
    refusal.settings = {configuration_.setting(state_.plan.top, key, period_)};
    refusal.remedies = {{{refusal.settings[0].name, better}}};
  };
  const bool is_owner = state_.pools.nearest_cover(leaf, kProjected, *group_.shape, 1).depth > 0;
  const Consumer* other = is_owner ? nullptr : rival();
  if (const Time window = is_owner || other != nullptr ? window_that_spares_work() : 0; window > 0) {
    refusal.time = window;
    blame_plan(Reason::kWindowDoesNotReclaim, "reclaim_on_window_change", "true");
  } else if (is_owner && claims_.next_search_of_owners() != kNever) {
    refusal.reason = Reason::kOwnersPause;
    refusal.time = claims_.next_search_of_owners();
  } else if (other != nullptr && claims_.next_rebalance() != kNever) {
    refusal.other_queue = other->id;
    refusal.duration = state_.plan.rebalance_interval;
    blame_plan(Reason::kAwaitsRebalance, "rebalance_interval", "0s");
  }
  return refusal;
}

}  // namespace headroom::plan

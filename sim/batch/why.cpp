#include "sim/batch/why.h"

#include <fmt/core.h>

#include <ranges>

#include "models/text/dates.h"
#include "models/text/units.h"
#include "sim/accounting/describe.h"
#include "sim/batch/preemption.h"

namespace headroom::batch {
namespace {

/// How many of a unit's tasks the open hosts of its queue have room for.
struct Room {
  Room(const State& state, const Demand& demand) {
    const Bins& bins = state.bins;
    Resources free{};
    Resources open{};
    GangDealer dealer(demand);
    for (const BinId bin : demand.bins->members) {
      if (!state.free.is_open(bin)) continue;
      dealer.offer(bin, state.free.room(demand.size, bin, demand.tasks));
      for (std::size_t resource = 0; resource < bins.width(); ++resource)
        free[resource] += std::max<std::int64_t>(state.free.of(bin, resource), 0);
      open += bins.capacities()[bin];
    }
    on_hosts = demand.tasks - dealer.left();
    in_all = tasks_that_fit(demand.size, free, demand.tasks);
    if_empty = tasks_that_fit(demand.size, open, demand.tasks);
    while (lacking + 1 < bins.width() && free[lacking] >= demand.size[lacking] * demand.tasks) ++lacking;
    left = free[lacking];
  }

  std::int64_t on_hosts = 0;
  std::int64_t in_all = 0;  ///< If the hosts were one.
  std::int64_t if_empty = 0;
  std::size_t lacking = 0;  ///< If there is not enough in all: of which resource, where bins tell them apart,
  std::int64_t left = 0;    ///< and how much of it is free.
};

/// Whether the hosts outside its queue's groups have room for it.
bool fits_elsewhere(const State& state, const RequestGroup& group, StageId id) {
  if (group.demand.bins->members.size() == state.bins.capacities().size()) return false;
  const Cluster& cluster = state.engine.cluster();
  const Stage& stage = state.engine.trace().stages[id];
  const PartitionId partition = partition_of(state.engine.scenario(), stage);
  GangDealer dealer(group.demand);
  for (BinId bin = 0; bin < state.bins.capacities().size(); ++bin) {
    const HostId host = state.bins.first_host(bin);
    if (group.queue->hosts[host] || !label_serves(cluster, cluster.hosts[host].partition, partition) ||
        !state.free.is_open(bin))
      continue;
    if (state.bins.offer_hosts(bin, state.free, stage.size, dealer)) return true;
  }
  return false;
}

/// A request with a reservation has passed the limits already, and holds its slots.
const SlotLimit* limit_reached(const Pass& pass, const Request& request) {
  const SlotLimit* limit = request.booked > 0 ? nullptr : request.group->limits.reached();
  return limit != nullptr && pass.reservation_of(request) == nullptr ? limit : nullptr;
}

/// How many of a request's tasks each host may take, with the slots of its own reservation.
auto allowance_of(const Pass& pass, const Request& request) {
  const Allowance allowance = request.group->limits.on_hosts();
  const Booking* own = allowance.is_limited() ? pass.reservation_of(request) : nullptr;
  return [allowance, own](BinId bin) {
    if (own == nullptr) return allowance(bin);
    const auto part = std::ranges::find(own->parts, bin, &Part::host);
    return allowance(bin) + (part == own->parts.end() ? 0 : part->tasks);
  };
}

CauseKind kind_of(const State& state, const Pass& pass, const Request& request) {
  const RequestGroup& group = *request.group;
  if (const SlotLimit* limit = limit_reached(pass, request))
    return limit->scope == SlotLimit::Scope::kUser ? CauseKind::kUserLimit : CauseKind::kQueueMaximum;
  Parts parts;
  if (state.has_places(group) && state.find_room_under_load(group, parts, [&](BinId) { return group.demand.tasks; })) {
    const bool is_limited = group.limits.on_hosts().is_limited();
    if (is_limited && !state.find_room_under_load(group, parts, allowance_of(pass, request)))
      return CauseKind::kQueueMaximum;
    return state.configuration.policy == BatchPolicy::kFcfs ? CauseKind::kJobAhead : CauseKind::kReserved;
  }
  if (!state.loads.empty() && state.free.find(group.demand, parts, [&](BinId) { return group.demand.tasks; }))
    return CauseKind::kLoadThreshold;
  if (fits_elsewhere(state, group, request.stage())) return CauseKind::kHostGroups;
  const Room room(state, group.demand);
  if (room.if_empty < group.demand.tasks) return CauseKind::kHostsDown;
  return room.in_all < group.demand.tasks ? CauseKind::kHostsFull : CauseKind::kFragments;
}

/// The first loadSched that a host with room does not meet.
Reason at_threshold(const State& state, const RequestGroup& group, Refusal& refusal) {
  for (const HostId id : group.demand.bins->members) {
    const Host& host = state.engine.cluster().hosts[id];
    if (state.free.room(group.demand.size, id, 1) == 0) continue;
    for (const auto* thresholds : {&group.queue->thresholds, &host.thresholds}) {
      for (const Threshold& threshold : *thresholds) {
        if (state.meets(threshold, id)) continue;
        const std::string index(name_of(threshold.index));
        const std::string value = fmt::format("{:g}", threshold.sched.value_or(0));
        refusal.host = id;
        refusal.count = state.loads[id].effective(threshold.index, state.engine.now());
        refusal.most = threshold.sched.value_or(0);
        refusal.settings = {thresholds == &host.thresholds ? Setting{"thresholds." + index, value, "of " + host.name}
                                                           : (group.queue->path / "thresholds" / index).set_to(value)};
        return Reason::kLoadThreshold;
      }
    }
  }
  return Reason::kTooFewFreeSlots;
}

/// The first host on which a limit keeps its tasks from the room that there is.
HostId first_limited_host(const State& state, const Pass& pass, const Request& request) {
  const RequestGroup& group = *request.group;
  const auto allowance = allowance_of(pass, request);
  const std::vector<BinId>& hosts = group.demand.bins->members;
  const auto found = std::ranges::find_if(
      hosts, [&](BinId id) { return allowance(id) < state.free.room(group.demand.size, id, group.demand.tasks); });
  return found != hosts.end() ? *found : std::ranges::min(hosts, {}, allowance);
}

Reason at_limit(const State& state, const Pass& pass, const Request& request, Refusal& refusal) {
  const RequestGroup& group = *request.group;
  const SlotLimit* reached = limit_reached(pass, request);
  SlotLimit limit = reached != nullptr ? *reached : SlotLimit{SlotLimit::Scope::kHost};
  std::int64_t cores = 0;
  if (limit.scope == SlotLimit::Scope::kHost) {
    refusal.host = first_limited_host(state, pass, request);
    cores = state.engine.cluster().hosts[refusal.host].size[kCpu];
    limit.most = group.queue->slots_on_host(cores);
    limit.held = limit.most - group.limits.on_hosts().slots->of(refusal.host, 0);
  }
  const LimitSetting setting(*group.queue, limit.scope, cores);
  refusal.count = static_cast<double>(limit.held);
  refusal.wanted = static_cast<double>(group.slots);
  refusal.most = static_cast<double>(limit.most);
  refusal.settings = {setting.setting()};
  refusal.remedies = {{setting.doubled()}};
  if (limit.scope == SlotLimit::Scope::kHost) return Reason::kSlotsOnHost;
  return limit.scope == SlotLimit::Scope::kUser ? Reason::kUserSlots : Reason::kQueueSlots;
}

Reason reason_of(const State& state, const Pass& pass, const Request& request, Refusal& refusal) {
  const RequestGroup& group = *request.group;
  const Queue& queue = *group.queue;
  const Room room(state, group.demand);
  refusal.count = static_cast<double>(room.on_hosts);
  refusal.wanted = group.demand.tasks;
  switch (kind_of(state, pass, request)) {
    case CauseKind::kUserLimit:
    case CauseKind::kQueueMaximum:
      return at_limit(state, pass, request, refusal);
    case CauseKind::kJobAhead:
      refusal.settings = {state.configuration.policy_setting()};
      refusal.remedies = {{{refusal.settings[0].name, "easy"}}};
      return Reason::kJobAheadDoesNotFit;
    case CauseKind::kReserved:
      if (const Booking* reservation = pass.reservation_of(request)) refusal.time = reservation->start;
      refusal.duration = request.limit;
      refusal.settings = {state.configuration.policy_setting()};
      return Reason::kWouldDelayReservation;
    case CauseKind::kHostGroups:
      refusal.settings = {
          (queue.path / "groups")
              .set_to(fmt::format("{} of {} hosts", std::ranges::count(queue.hosts, true), queue.hosts.size()))};
      refusal.remedies = {{{refusal.settings[0].name, "[all]"}}};
      return Reason::kOutsideHostGroups;
    case CauseKind::kLoadThreshold:
      return at_threshold(state, group, refusal);
    case CauseKind::kHostsDown:
      refusal.count = static_cast<double>(room.if_empty);
      return Reason::kTooFewOpenHosts;
    case CauseKind::kFragments:
      return Reason::kHostsInFragments;
    default:
      if (state.bins.counts_slots(queue)) return Reason::kTooFewFreeSlots;
      refusal.compared = 1U << room.lacking;
      refusal.limit[room.lacking] = room.left;
      refusal.asked = group.demand.total();
      return Reason::kResourceRanOut;
  }
}

/// What the work that could be requeued holds of the resource of which the request has the least within reach.
void count_victims(const State& state, const RequestGroup& group, Refusal& refusal) {
  std::map<HostId, Resources> on_hosts;
  state.engine.each_running([&](TaskId id) {
    const Task& task = state.engine.task(id);
    if (may_give_way(state.run_of(id), group)) on_hosts[task.host] += state.engine.granted(task.stage) * task.count;
  });
  for (const auto& [host, held] : on_hosts) {
    refusal.held += held;
    refusal.limit = highest(refusal.limit, held);
  }
  const Resources& size = group.demand.size;
  const auto tasks_on_best_host = [&](std::size_t type) {
    return size[type] > 0 ? static_cast<double>(refusal.limit[type]) / static_cast<double>(size[type]) : INT32_MAX;
  };
  const std::size_t type =
      std::ranges::min(std::views::iota(std::size_t{0}, kMaxResourceTypes), {}, tasks_on_best_host);
  refusal.compared = 1U << type;
  if (refusal.held[type] >= group.demand.total()[type] && on_hosts.size() > 1)
    refusal.reason = Reason::kVictimsAreScattered;
}

}  // namespace

std::string more_slots_than(const State& state, const RequestGroup& group, const SlotLimit& limit) {
  const Host& host = state.engine.cluster().hosts[state.bins.first_host(group.demand.bins->members.front())];
  const LimitSetting setting(*group.queue, limit.scope, host.size[kCpu]);
  return fmt::format("more slots than {}; {}", setting.holder, setting.setting().text());
}

std::string why_never(const State& state, const RequestGroup& group, const Stage& stage) {
  const Queue& queue = *group.queue;
  const Demand& demand = group.demand;
  if (fits_empty_hosts(state.bins.capacities(), demand, demand.bins->members)) {
    const SlotLimit* limit = group.limits.never_allows(0);
    return limit == nullptr ? "" : "it needs " + more_slots_than(state, group, *limit);
  }
  if (std::ranges::count(queue.hosts, true) == 0)
    return fmt::format("the queue {} may use none of the hosts", queue.name);
  return fmt::format("the hosts of {} cannot hold {} of {}{}", queue.name,
                     demand.tasks == 1 ? "a task" : fmt::format("{} tasks", demand.tasks),
                     describe(stage.size, state.engine.cluster().resources),
                     demand.tasks_per_host > 0 ? fmt::format(", {} a host", demand.tasks_per_host) : "");
}

Cause find_cause(const State& state, const Pass& pass, const Request& request) {
  return {kind_of(state, pass, request), request.group->queue->id};
}

Refusal refusal_of(const State& state, const Pass& pass, const Request& request) {
  Refusal refusal{.stage = request.stage(), .queue = request.group->queue->id};
  refusal.reason = reason_of(state, pass, request, refusal);
  return refusal;
}

Refusal why_not_preempting(const State& state, const Pass& pass, const Request& request) {
  const Queue& queue = *request.group->queue;
  const CauseKind kind = kind_of(state, pass, request);
  if (kind == CauseKind::kReserved || kind == CauseKind::kQueueMaximum) return {};  // Room would not help.
  if (state.configuration.queues.size() == 1) return {};
  const auto because = [&](Reason reason, const Setting& setting, const std::vector<Changes>& remedies = {}) {
    return Refusal{
        .reason = reason, .stage = request.stage(), .queue = queue.id, .settings = {setting}, .remedies = remedies};
  };
  const Setting priority = (queue.path / "priority").set_to(std::to_string(queue.priority));
  const SettingPath preempt = queue.path / "preempt";
  const auto could_give = [&](const Run& run) { return may_give_way(run, *request.group); };
  if (std::ranges::none_of(state.runs(), could_give)) return because(Reason::kNoLowerPriorityWork, priority);
  if (queue.preempt == Preempt::kNone)
    return because(Reason::kQueueDoesNotPreempt, preempt.left_at("none"), {{{preempt.text(), "requeue"}}});
  if (queue.preempt == Preempt::kSuspend) return because(Reason::kSuspendingIsNotEnough, preempt.set_to("suspend"));
  Refusal refusal = because(Reason::kRequeueingIsNotEnough, priority);
  count_victims(state, *request.group, refusal);
  return refusal;
}

}  // namespace headroom::batch

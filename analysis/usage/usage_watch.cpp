#include "analysis/usage/usage_watch.h"

#include <algorithm>
#include <utility>

#include "analysis/metrics/supply.h"
#include "analysis/policies/policy.h"

namespace headroom {
namespace {

bool is_busy(const Meter& meter) { return meter.running + meter.pending > 0; }

void add_rate(Meter& meter, const Tariff::Rate& rate, double tasks) {
  for (std::size_t type = 0; type < meter.holdings.size(); ++type) {
    meter.holdings[type].allocated += static_cast<double>(rate.held[type]) * tasks;
    meter.holdings[type].cost += rate.price[type] * tasks;
  }
}

}  // namespace

UsageWatch::UsageWatch(const ResultsFile& file, BillingRule rule, const Selection& selection,
                       std::vector<Tenants> kinds, HourListener* listener)
    : scenario_(file.scenario()),
      result_(file.result()),
      zone_(scenario_.trace->dated ? scenario_.timezone : TimeZone()),
      types_(scenario_.cluster.resources.size()),
      knows_use_(std::ranges::any_of(scenario_.trace->stages,
                                     [](const Stage& stage) { return stage.cpu_used || stage.memory_used; })),
      kinds_(std::move(kinds)),
      tariff_(scenario_, result_, rule),
      sums_{
          selection, TenantUsage(types_), {}, std::vector<std::vector<TenantUsage>>(kinds_.size()), tariff_.is_known()},
      listener_(listener),
      shares_(has_guarantees(scenario_) ? policy_of(scenario_).fair_shares(file) : nullptr),
      hour_end_(selection.from),
      hosts_(types_),
      tenants_(kinds_.size()),
      last_held_(types_) {
  if (shares_) next_share_change_ = result_.begin;
  for (const Host& host : scenario_.cluster.hosts) add_host(host, 1);
}

void UsageWatch::add_host(const Host& host, int sign) {
  hosts_.settle(now_);
  for (std::size_t type = 0; type < types_; ++type)
    hosts_.holdings[type].allocated += static_cast<double>(sign * host.size[type]);
  hosts_.running += sign;
  hosts_.holdings[kMemory].cost += sign * host.price_per_hour.value_or(0) / kHour;  // Only the sum is read.
}

void UsageWatch::host_changed(const HostChange& change, HostStatus from) {
  add_host(scenario_.cluster.hosts[change.host], gain_of(from, change.status));
}

void UsageWatch::activate(Meters& meters, std::uint32_t tenant) const {
  if (tenant >= meters.all.size()) {
    meters.all.resize(tenant + 1, Meter(types_));
    meters.is_active.resize(tenant + 1);
  }
  meters.is_active[tenant] = 1;
  meters.active.push_back(tenant);
}

inline Meter& UsageWatch::settled(Meters& meters, std::uint32_t tenant) {
  if (tenant >= meters.is_active.size() || meters.is_active[tenant] == 0) activate(meters, tenant);
  meters.all[tenant].settle(now_);
  return meters.all[tenant];
}

void UsageWatch::note_busy(QueueId queue, bool busy) {
  const auto place = std::ranges::lower_bound(busy_, queue);
  busy ? busy_.insert(place, queue) : busy_.erase(place);
  shares_are_stale_ = true;
}

void UsageWatch::change_meters(JobId job, const auto& change) {
  for (QueueId queue = result_.jobs[job].queue; queue != kNone; queue = result_.queues[queue].parent) {
    Meter& pool = settled(pools_, queue);
    const bool was_busy = is_busy(pool);
    change(pool);
    if (is_busy(pool) != was_busy) note_busy(queue, !was_busy);
  }
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
    change(settled(tenants_[kind], kinds_[kind].of_job[job]));
  }
}

void UsageWatch::asked(StageId stage, std::int32_t more) {
  change_meters(scenario_.trace->stages[stage].job, [&](Meter& meter) { meter.pending += more; });
}

std::int64_t UsageWatch::used(StageId stage, const Resources& held, std::size_t type) const {
  if (!knows_use_) return held[type];
  const Stage& shape = scenario_.trace->stages[stage];
  const std::int64_t asked = scenario_.trace->asked(stage, type);
  if (type == kCpu) return shape.cpu_used.value_or(asked);
  return type == kMemory ? shape.memory_used.value_or(asked) : asked;
}

/// Like tasks mostly start and end one after another.
const std::vector<Holding>& UsageWatch::held_by(const TaskRecord& task) {
  const std::pair kind(task.stage, tariff_.is_known() ? task.host : kNone);
  if (std::exchange(last_kind_, kind) == kind) return last_held_;
  const Tariff::Rate rate = tariff_.of(task);
  for (std::size_t type = 0; type < types_; ++type) {
    last_held_[type] = {.allocated = static_cast<double>(rate.held[type]),
                        .used = static_cast<double>(used(task.stage, rate.held, type)),
                        .cost = rate.price[type]};
  }
  return last_held_;
}

void UsageWatch::count(const TaskRecord& task, std::int32_t running, std::int32_t pending) {
  const std::vector<Holding>& held = held_by(task);
  change_meters(task.job, [&](Meter& meter) {
    for (std::size_t type = 0; type < types_; ++type) meter.holdings[type].add(held[type], running);
    meter.running += running;
    meter.pending += pending;
  });
}

/// Suspended work burns no CPU.
void UsageWatch::paused(const SuspensionRecord& suspension, bool begins) {
  const Resources held = held_by_task(*scenario_.trace, result_, suspension.stage);
  const Tariff::Rate rate = tariff_.of(suspension);
  const double tasks = begins ? suspension.count : -suspension.count;
  change_meters(suspension.job, [&](Meter& meter) {
    add_rate(meter, rate, tasks);
    meter.holdings[kCpu].used -= static_cast<double>(used(suspension.stage, held, kCpu)) * tasks;
  });
}

void UsageWatch::set_share(QueueId queue, double Holding::* kind, const Resources& share) {
  Meter& pool = settled(pools_, queue);
  for (std::size_t type = 0; type < types_; ++type) pool.holdings[type].*kind = static_cast<double>(share[type]);
}

void UsageWatch::renew_steady_shares() {
  shares_->advance_to(now_);
  next_share_change_ = shares_->next_change();
  const std::vector<Resources> steady = shares_->steady();
  for (QueueId queue = 0; queue < steady.size(); ++queue) set_share(queue, &Holding::steady, steady[queue]);
  shares_are_stale_ = true;
}

/// They count only in contention, so they are left stale while nothing is pending.
void UsageWatch::renew_instantaneous_shares() {
  if (busy_.empty() || pools_.all[kRootQueue].pending == 0 || !std::exchange(shares_are_stale_, false)) return;
  const std::vector<Resources> shares = shares_->instantaneous(busy_);
  for (std::size_t at = 0; at < shares.size(); ++at) set_share(busy_[at], &Holding::instantaneous, shares[at]);
}

void UsageWatch::stands_until(Time next) {
  while (now_ < next) {
    if (next_share_change_ <= now_) renew_steady_shares();
    if (shares_) renew_instantaneous_shares();
    const Time until = std::min(next, next_share_change_);
    while (hour_end_ <= until) end_hour();
    now_ = until;
  }
}

void UsageWatch::read(Meters& meters, const auto& take) const {
  std::erase_if(meters.active, [&](std::uint32_t tenant) {
    Meter& meter = meters.all[tenant];
    meter.settle(hour_end_);
    take(tenant, meter.take());
    const auto has_share = [](const Holding& holding) { return holding.steady > 0; };
    meters.is_active[tenant] = is_busy(meter) || std::ranges::any_of(meter.holdings, has_share) ? 1 : 0;
    return meters.is_active[tenant] == 0;
  });
}

/// An hour also ends where the selection begins or ends.
void UsageWatch::end_hour() {
  const Time wall = zone_.wall_clock(hour_start_);
  const Hour hour{hour_start_, hour_end_ - hour_start_, day_of(wall)};
  const bool counts = hour.length > 0 && sums_.selection.has(hour.start, wall);
  const bool tells = counts && listener_ != nullptr;
  hosts_.settle(hour_end_);
  const Consumption offered = hosts_.take();
  if (counts) sums_.hosts.add(hour, offered);
  if (tells) listener_->hosts(hour, offered);
  sums_.pools.resize(pools_.all.size(), TenantUsage(types_));
  read(pools_, [&](QueueId queue, const Consumption& consumption) {
    if (counts) sums_.pools[queue].add(hour, consumption);
    if (tells) listener_->pool(queue, consumption);
  });
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
    sums_.tenants[kind].resize(tenants_[kind].all.size(), TenantUsage(types_));
    read(tenants_[kind], [&](std::uint32_t tenant, const Consumption& consumption) {
      if (counts) sums_.tenants[kind][tenant].add(hour, consumption);
      if (tells) listener_->tenant(kind, tenant, consumption);
    });
  }

  hour_start_ = hour_end_;
  const Time on_the_hour = hour_start_ + kHour - (zone_.wall_clock(hour_start_) + kDay) % kHour;
  hour_end_ = sums_.selection.to <= hour_start_ ? kNever : std::min(sums_.selection.to, on_the_hour);
}

}  // namespace headroom

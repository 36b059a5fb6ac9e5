#include "analysis/usage/usage_watch.h"

#include <algorithm>
#include <utility>

#include "sim/engine.h"

namespace headroom {
namespace {

bool is_busy(const Meter& meter) { return meter.running + meter.pending > 0; }

}  // namespace

UsageWatch::UsageWatch(const Scenario& scenario, const MetricsTable& metrics, const std::vector<Selection>& selections,
                       std::vector<Tenants> kinds)
    : scenario_(scenario),
      zone_(scenario.trace->dated ? scenario.timezone : TimeZone()),
      types_(scenario.cluster.resources.size()),
      knows_use_(std::ranges::any_of(scenario.trace->stages,
                                     [](const Stage& stage) { return stage.cpu_used || stage.memory_used; })),
      kinds_(std::move(kinds)),
      prices_(scenario.cluster.partitions.size()),
      hosts_(types_),
      tenants_(kinds_.size()) {
  for (const Selection& selection : selections) {
    sums_.push_back({selection, TenantUsage(types_), {}, std::vector<std::vector<TenantUsage>>(kinds_.size())});
    hour_end_ = std::min(hour_end_, selection.from);
  }
  for (PartitionId partition = 0; partition < prices_.size(); ++partition) {
    for (std::size_t type = 0; type < types_; ++type) prices_[partition].push_back(metrics.price(partition, type));
  }
}

void UsageWatch::begin() {
  for (const Host& host : scenario_.cluster.hosts) add_host(host, 1);
}

void UsageWatch::add_host(const Host& host, int sign) {
  hosts_.settle(engine().now());
  for (std::size_t type = 0; type < types_; ++type)
    hosts_.holdings[type].allocated += static_cast<double>(sign * host.size[type]);
  hosts_.running += sign;
  hosts_.price += sign * host.price_per_hour.value_or(kNothing) / kHour;
}

void UsageWatch::host_changed(HostId host, HostStatus from, HostStatus to) {
  add_host(scenario_.cluster.hosts[host], gain_of(from, to));
}

Meter& UsageWatch::settled(Meters& meters, std::uint32_t tenant) {
  if (tenant >= meters.all.size()) {
    meters.all.resize(tenant + 1, Meter(types_));
    meters.is_active.resize(tenant + 1);
  }
  if (std::exchange(meters.is_active[tenant], 1) == 0) meters.active.push_back(tenant);
  meters.all[tenant].settle(engine().now());
  return meters.all[tenant];
}

void UsageWatch::change_meters(JobId job, const auto& change) {
  for (QueueId queue = engine().result().jobs[job].queue; queue != kNone; queue = engine().ledger().parent(queue)) {
    Meter& pool = settled(pools_, queue);
    const bool was_busy = is_busy(pool);
    change(pool);
    if (is_busy(pool) == was_busy) continue;
    shares_are_stale_ = true;
    if (was_busy) {
      busy_.erase(queue);
    } else {
      busy_.insert(queue);
    }
  }
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
    change(settled(tenants_[kind], kinds_[kind].of(scenario_.trace->jobs[job])));
  }
}

void UsageWatch::asked(StageId stage, std::int32_t more) {
  change_meters(scenario_.trace->stages[stage].job, [&](Meter& meter) { meter.pending += more; });
}

std::int64_t UsageWatch::used(StageId stage, std::size_t type) const {
  if (!knows_use_) return engine().granted(stage)[type];
  const Stage& shape = scenario_.trace->stages[stage];
  if (type == kCpu) return shape.cpu_used.value_or(shape.size[type]);
  return type == kMemory ? shape.memory_used.value_or(shape.size[type]) : shape.size[type];
}

void UsageWatch::count(const Task& task, std::int32_t running, std::int32_t pending) {
  std::array<double, kMaxResourceTypes> allocated{};
  std::array<double, kMaxResourceTypes> in_use{};
  double price = 0;
  for (std::size_t type = 0; type < types_; ++type) {
    allocated[type] = static_cast<double>(engine().granted(task.stage)[type]) * running;
    in_use[type] = static_cast<double>(used(task.stage, type)) * running;
    price += allocated[type] * prices_[scenario_.cluster.hosts[task.host].partition][type];
  }
  change_meters(task.job, [&](Meter& meter) {
    for (std::size_t type = 0; type < types_; ++type) {
      meter.holdings[type].allocated += allocated[type];
      meter.holdings[type].used += in_use[type];
    }
    meter.running += running;
    meter.pending += pending;
    meter.price += price;
  });
}

/// Suspended work burns no CPU.
void UsageWatch::paused(const Task& task, bool suspended) {
  const auto cpu = static_cast<double>(used(task.stage, kCpu)) * task.count;
  change_meters(task.job, [&](Meter& meter) { meter.holdings[kCpu].used += suspended ? -cpu : cpu; });
}

void UsageWatch::lends_cores(const Task& task, bool lends) {
  const auto cpu = static_cast<double>(engine().granted(task.stage)[kCpu]) * (lends ? -task.count : task.count);
  change_meters(task.job, [&](Meter& meter) {
    meter.holdings[kCpu].allocated += cpu;
    meter.price += cpu * prices_[scenario_.cluster.hosts[task.host].partition][kCpu];
  });
}

void UsageWatch::set_share(QueueId queue, double Holding::* kind, const Resources& share) {
  Meter& pool = settled(pools_, queue);
  for (std::size_t type = 0; type < types_; ++type) pool.holdings[type].*kind = static_cast<double>(share[type]);
}

/// The instantaneous ones count only in contention, so they are left stale while nothing is pending.
void UsageWatch::renew_fair_shares() {
  const std::uint64_t version = engine().ledger().limits_version();
  if (std::exchange(limits_version_, version) != version) {
    const std::vector<Resources> steady = scheduler().steady_shares();
    for (QueueId queue = 0; queue < steady.size(); ++queue) set_share(queue, &Holding::steady, steady[queue]);
    has_fair_shares_ = !steady.empty();
    shares_are_stale_ = true;
  }
  if (busy_.empty() || pools_.all[kRootQueue].pending == 0 || !std::exchange(shares_are_stale_, false)) return;
  const std::vector<QueueId> busy(busy_.begin(), busy_.end());
  const std::vector<Resources> shares = scheduler().instantaneous_shares(busy);
  for (std::size_t at = 0; at < shares.size(); ++at) set_share(busy[at], &Holding::instantaneous, shares[at]);
}

void UsageWatch::stands_until(Time next) {
  if (next == kNever) return;
  if (has_fair_shares_) renew_fair_shares();
  while (hour_end_ <= next) end_hour();
}

/// An hour also ends where a selection begins or ends.
void UsageWatch::end_hour() {
  const Time wall = zone_.wall_clock(hour_start_);
  const Hour hour{hour_start_, hour_end_ - hour_start_, day_of(wall)};
  std::vector<UsageSums*> counting;
  for (UsageSums& sums : sums_) {
    if (hour.length > 0 && sums.selection.has(hour.start, wall)) counting.push_back(&sums);
  }
  hosts_.settle(hour_end_);
  const Consumption of_hosts = hosts_.take();
  std::vector<std::vector<TenantUsage>*> into;
  for (UsageSums* sums : counting) {
    sums->hosts.add(hour, of_hosts);
    into.push_back(&sums->pools);
  }
  read(pools_, hour, into);
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
    std::ranges::transform(counting, into.begin(), [&](UsageSums* sums) { return &sums->tenants[kind]; });
    read(tenants_[kind], hour, into);
  }

  hour_start_ = std::exchange(hour_end_, kNever);
  const Time on_the_hour = hour_start_ + kHour - (zone_.wall_clock(hour_start_) + kDay) % kHour;
  for (const UsageSums& sums : sums_) {
    const Selection& selection = sums.selection;
    if (selection.to <= hour_start_) continue;
    hour_end_ =
        std::min(hour_end_, selection.from > hour_start_ ? selection.from : std::min(selection.to, on_the_hour));
  }
}

void UsageWatch::read(Meters& meters, const Hour& hour, const std::vector<std::vector<TenantUsage>*>& into) {
  for (std::vector<TenantUsage>* usages : into) usages->resize(meters.all.size(), TenantUsage(types_));
  std::erase_if(meters.active, [&](std::uint32_t tenant) {
    Meter& meter = meters.all[tenant];
    meter.settle(hour_end_);
    const Consumption consumption = meter.take();
    for (std::vector<TenantUsage>* usages : into) (*usages)[tenant].add(hour, consumption);
    const auto has_share = [](const Holding& holding) { return holding.steady > 0; };
    meters.is_active[tenant] = is_busy(meter) || std::ranges::any_of(meter.holdings, has_share) ? 1 : 0;
    return meters.is_active[tenant] == 0;
  });
}

}  // namespace headroom

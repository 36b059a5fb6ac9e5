#include "sim/accounting/billing.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

namespace headroom {
namespace {

bool is_priced(const Cluster& cluster) {
  return std::ranges::all_of(cluster.hosts, [](const Host& host) { return host.price_per_hour.has_value(); });
}

}  // namespace

Tariff::Tariff(const Scenario& scenario, const RunResult& result, BillingRule rule)
    : trace_(*scenario.trace), cluster_(scenario.cluster), result_(result), rule_(rule), known_(is_priced(cluster_)) {}

Tariff::Price Tariff::price_on(HostId id, const Resources& held) const {
  Price price{};
  if (!known_) return price;
  const Host& host = cluster_.hosts[id];
  const auto share = [&](std::size_t type) {
    return host.size[type] > 0 ? static_cast<double>(held[type]) / static_cast<double>(host.size[type]) : 0;
  };
  const double of_host = *host.price_per_hour / kHour;
  if (rule_.kind == BillingRule::Kind::kDominant) {
    const std::size_t dominant =
        std::ranges::max(std::views::iota(std::size_t{0}, cluster_.resources.size()), {}, share);
    price[dominant] = of_host * share(dominant);
  } else if (rule_.kind == BillingRule::Kind::kOneResource && host.size[rule_.resource] > 0) {
    price[rule_.resource] = of_host * share(rule_.resource);
  } else {
    ResourceSet parts = result_.scheduled;
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) parts[type] = parts[type] && host.size[type] > 0;
    for (std::size_t type = 0; type < cluster_.resources.size(); ++type) {
      if (parts[type]) price[type] = of_host * share(type) / static_cast<double>(parts.count());
    }
  }
  return price;
}

Tariff::Rate Tariff::of(const TaskRecord& task) const {
  const Resources held = held_by_task(trace_, result_, task.stage);
  return {held, price_on(task.host, held)};
}

Tariff::Rate Tariff::of(const SuspensionRecord& suspension) const {
  Rate rate;
  if (!suspension.lends_cores) return rate;
  const Resources held = held_by_task(trace_, result_, suspension.stage);
  Resources kept = held;
  rate.held[kCpu] = -std::exchange(kept[kCpu], 0);
  std::ranges::transform(price_on(suspension.host, kept), price_on(suspension.host, held), rate.price.begin(),
                         std::minus());
  return rate;
}

Biller::Biller(const Scenario& scenario, const RunResult& result)
    : trace_(*scenario.trace),
      result_(result),
      tariff_(scenario, result, BillingRule::of(*scenario.settings, scenario.cluster.resources)),
      task_time_(trace_.stages.size()),
      cost_(tariff_.is_known() ? trace_.jobs.size() : 0) {}

bool Biller::is_needed(const Cluster& cluster, const RunResult& result) {
  return is_priced(cluster) || result.scheduled.count() < cluster.resources.size();
}

double Biller::billed_time(Time from, Time to, std::int32_t tasks) const {
  return static_cast<double>(std::max<Time>(to - std::max(from, result_.begin), 0)) * tasks;
}

void Biller::add_cost(JobId job, const Tariff::Rate& rate, double time) {
  cost_[job] += std::accumulate(rate.price.begin(), rate.price.end(), 0.0) * time;
}

void Biller::add(std::span<const TaskRecord> tasks) {
  for (const TaskRecord& task : tasks) {
    const double time = billed_time(task.start, task.end, task.count);
    task_time_[task.stage] += time;
    if (!cost_.empty()) add_cost(task.job, tariff_.of(task), time);
  }
}

void Biller::add(const SuspensionRecord& suspension) {
  const Tariff::Rate rate = tariff_.of(suspension);
  const double time = billed_time(suspension.from, suspension.to, suspension.count);
  lent_core_time_.resize(trace_.jobs.size());
  lent_core_time_[suspension.job] += static_cast<double>(rate.held[kCpu]) * time;
  if (!cost_.empty()) add_cost(suspension.job, rate, time);
}

Bill Biller::of_job(JobId job) const {
  Bill bill;
  if (!cost_.empty()) bill.cost = cost_[job];
  for (const StageId stage : trace_.stages_of(job)) {
    const Resources held = held_by_task(trace_, result_, stage);
    for (std::size_t type = 0; type < trace_.resources.size(); ++type)
      bill.held[type] += static_cast<double>(held[type]) * task_time_[stage];
  }
  if (!lent_core_time_.empty()) bill.held[kCpu] += lent_core_time_[job];
  return bill;
}

void Biller::bill_queues(std::vector<QueueResult>& queues) const {
  const auto add_to = [&](QueueId queue, const Bill& bill) {
    for (std::size_t type = 0; type < trace_.resources.size(); ++type) queues[queue].bill.held[type] += bill.held[type];
    queues[queue].bill.cost += bill.cost;
  };
  for (QueueResult& queue : queues) queue.bill = tariff_.is_known() ? Bill{.cost = 0} : Bill{};
  for (JobId job = 0; job < trace_.jobs.size(); ++job) {
    if (result_.jobs[job].queue != kNone) add_to(result_.jobs[job].queue, of_job(job));
  }
  for (auto queue = static_cast<QueueId>(queues.size() - 1); queue != kRootQueue; --queue)
    add_to(queues[queue].parent, queues[queue].bill);
}

}  // namespace headroom

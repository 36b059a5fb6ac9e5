#include "analysis/usage/usage_tables.h"

#include <algorithm>
#include <cmath>

#include "analysis/queue_order.h"

namespace headroom {

UsageTables::UsageTables(const Scenario& scenario, const RunResult& result, const UsageSums& sums, bool has_fair_shares)
    : scenario_(scenario),
      result_(result),
      sums_(sums),
      has_fair_shares_(has_fair_shares),
      nothing_(scenario.cluster.resources.size()) {}

const TenantUsage& UsageTables::pool(QueueId queue) const {
  return queue < sums_.pools.size() ? sums_.pools[queue] : nothing_;
}

Figures UsageTables::cluster(std::size_t resource) const {
  const ResourceType& type = scenario_.cluster.resources[resource];
  const auto time = static_cast<double>(sums_.hosts.time);
  const double total = ratio(sums_.hosts.total.resources[resource].always.allocated, time);
  const Consumption::OfResource& all = pool(kRootQueue).total.resources[resource];
  const TenantUsage::Peaks& peaks = pool(kRootQueue).peaks[resource];
  Figures table{{{"whole_cluster"},
                 {"amount", measure_of(type)},
                 {"share", Measure::kFraction, "of the total, which is the mean of the hosts that were up"},
                 {"when"}}};
  const auto add = [&](const char* name, double units, Time when = kNever) {
    table.rows.push_back({name, amount(units, type), ratio(units, total), when == kNever ? "" : scenario_.when(when)});
  };
  add("total", total);
  add("allocated, on average", ratio(all.always.allocated, time));
  add("used, on average", ratio(all.always.used, time));
  add("used, in the peak hour", peaks.hourly, peaks.hour);
  add("used, average daily peak hour", ratio(peaks.of_all_days(), static_cast<double>(sums_.hosts.days)));
  add("used, at the peak instant", all.instant_peak);
  return table;
}

std::vector<Figures::Column> UsageTables::columns(std::size_t resource) const {
  const Measure unit = measure_of(scenario_.cluster.resources[resource]);
  return {
      {"tenant"},
      {"allocated", unit, "on average over the selected time, without reservations"},
      {"used", unit, "what its tasks really used, on average"},
      {"unused", unit, "allocated less used"},
      {"used_of_cluster", Measure::kFraction, "used, as a percentage of all the hosts that were up"},
      {"peak", unit, "the largest hourly mean of used"},
      {"daily_peak", unit, "the mean over the days of each day's largest hourly mean"},
      {"steady_share", unit, "its guarantee; of a consumer, what it would hold if all were busy"},
      {"allocated_of_share", Measure::kFraction, "allocated, as a percentage of its own steady share"},
      {"contention", Measure::kSeconds, "the time in which it had a pending container"},
      {"wait_ratio", Measure::kFraction, "in that time, pending as a percentage of its pending and running containers"},
      {"contended_allocated", unit, "allocated, on average over that time"},
      {"contended_steady", unit, "its steady share, on average over that time"},
      {"contended_instantaneous", unit, "its share among the queues that had work, on average over that time"},
      {"cost", Measure::kMoney, "the price of what it was allocated, of all resources; nobody pays for idle hosts"},
      {"cost_with_idle", Measure::kMoney, "the same, with the idle hosts' price shared out in proportion to cost"},
  };
}

std::vector<UsageTables::Part> UsageTables::parts() {
  return {
      {"Utilization",
       {"tenant", "allocated", "used", "unused", "used_of_cluster", "peak", "daily_peak", "steady_share",
        "allocated_of_share"}},
      {"Contention",
       {"tenant", "contention", "wait_ratio", "contended_allocated", "contended_steady", "contended_instantaneous"}},
      {"Cost", {"tenant", "cost", "cost_with_idle"}}};
}

Figures::Row UsageTables::row(const std::string& name, const TenantUsage& usage, std::size_t resource,
                              bool with_shares) const {
  const ResourceType& type = scenario_.cluster.resources[resource];
  const Consumption& total = usage.total;
  const Holding& always = total.resources[resource].always;
  const Holding& contended = total.resources[resource].in_contention;
  const auto mean = [&](double sum) { return amount(ratio(sum, static_cast<double>(sums_.hosts.time)), type); };
  const auto in_contention = [&](double sum) { return amount(ratio(sum, total.contention), type); };
  const auto share = [&](double value) { return with_shares ? value : kNothing; };
  const double all_costs = sums_.hosts.total.cost;
  return {name,
          mean(always.allocated),
          mean(always.used),
          mean(std::max(always.allocated - always.used, 0.0)),
          ratio(always.used, sums_.hosts.total.resources[resource].always.allocated),
          amount(usage.peaks[resource].hourly, type),
          amount(ratio(usage.peaks[resource].of_all_days(), static_cast<double>(sums_.hosts.days)), type),
          share(mean(always.steady)),
          share(ratio(always.allocated, always.steady)),
          total.contention / kSecond,
          ratio(total.waiting, total.contention),
          in_contention(contended.allocated),
          share(in_contention(contended.steady)),
          share(in_contention(contended.instantaneous)),
          std::isnan(all_costs) ? kNothing : total.cost,
          all_costs * ratio(total.cost, pool(kRootQueue).total.cost)};
}

Figures UsageTables::pools(std::size_t resource, std::size_t most) const {
  std::vector<QueueId> shown = tree_order(result_);
  if (shown.size() > most) {
    std::vector<QueueId> busiest = shown;
    std::ranges::stable_sort(busiest, std::greater(),
                             [&](QueueId queue) { return pool(queue).total.resources[resource].always.allocated; });
    busiest.resize(most);
    std::ranges::sort(busiest);
    std::erase_if(shown, [&](QueueId queue) { return !std::ranges::binary_search(busiest, queue); });
  }
  Figures table{columns(resource)};
  for (const QueueId queue : shown)
    table.rows.push_back(row(result_.queues[queue].path, pool(queue), resource, has_fair_shares_));
  return table;
}

Figures UsageTables::tenants(std::size_t resource, const Tenants& tenants, std::size_t kind) const {
  const std::vector<TenantUsage>& usages = sums_.tenants[kind];
  Figures table{columns(resource)};
  for (std::size_t tenant = 0; tenant < tenants.names.size(); ++tenant) {
    table.rows.push_back(
        row(tenants.names[tenant], tenant < usages.size() ? usages[tenant] : nothing_, resource, false));
  }
  return table;
}

}  // namespace headroom

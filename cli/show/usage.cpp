#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <limits>

#include "analysis/supply.h"
#include "analysis/text_table.h"
#include "analysis/usage/usage_tables.h"
#include "analysis/why/replay.h"
#include "cli/show/views.h"

namespace headroom::show {
namespace {

constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();

struct OfResource {
  std::string name;
  Figures cluster;
  Figures tenants;
};

void print_csv(const std::vector<OfResource>& resources) {
  Figures all{resources.front().tenants.columns};
  all.columns.insert(all.columns.begin() + 1, {"resource"});
  for (const OfResource& resource : resources) {
    for (Figures::Row row : resource.tenants.rows) {
      row.insert(row.begin() + 1, resource.name);
      all.rows.push_back(std::move(row));
    }
  }
  all.write_csv(std::cout);
}

/// Costs are the same in each resource's table, so they are printed once.
void print_text(std::vector<OfResource>& resources) {
  for (OfResource& resource : resources) {
    fmt::print("\n== {}\n{}", printable(resource.name), resource.cluster.text());
    resource.tenants.drop_empty_columns();
    for (const UsageTables::Part& part : UsageTables::parts()) {
      const Figures table = resource.tenants.only(part.columns);
      const bool repeated = part.title == "Cost" && &resource != &resources.back();
      if (table.columns.size() > 1 && !repeated) fmt::print("\n{}", table.text());
    }
  }
  fmt::print("\n{}{}", resources.front().cluster.legend(), resources.front().tenants.legend());
}

}  // namespace

void usage(const ResultsFile& file, const Options& options, Warnings& warnings) {
  const Scenario& scenario = file.scenario();
  const Selection selection = Selection::of(options.selection, scenario, file.result());
  std::vector<Tenants> kinds;
  if (!options.by.empty() && options.by != "pool" && options.by != "queue")
    kinds.emplace_back(scenario, options.by, kAll);
  UsageWatch watch(scenario, MetricsTable(scenario, file.result()), {selection}, kinds);
  const RunResult result = replay(file, {&watch}, warnings);
  if (watch.sums().front().hosts.time == 0) throw InputError("the run has no time " + selection.text(scenario));

  const UsageTables tables(scenario, result, watch.sums().front(), watch.has_fair_shares());
  std::vector<OfResource> resources;
  for (const std::size_t type : offered_resources(scenario.cluster)) {
    resources.push_back({scenario.cluster.resources[type].name, tables.cluster(type),
                         kinds.empty() ? tables.pools(type, kAll) : tables.tenants(type, kinds.front(), 0)});
  }
  if (resources.empty()) throw InputError("the hosts of this run have no resources to use");
  if (options.csv) {
    print_csv(resources);
  } else {
    fmt::print("Utilization {}\n", selection.text(scenario));
    print_text(resources);
  }
  if (!watch.knows_use()) fmt::print(options.csv ? stderr : stdout, "{}\n", UsageTables::kUseIsNotKnown);
}

}  // namespace headroom::show

#include "sim/capacity/config/configuration.h"

#include "models/hadoop/section.h"
#include "models/hadoop/written.h"
#include "sim/capacity/config/read_queues.h"
#include "sim/capacity/config/read_settings.h"

namespace headroom::capacity {
namespace {

Totals add_up(const Cluster& cluster, const Types& types) {
  Totals totals{.partitions = std::vector<Amount>(cluster.partitions.size())};
  for (const Host& host : cluster.hosts) {
    const Amount size = types.supply(host.size);
    totals.cluster += size;
    totals.partitions[host.partition] += size;
  }
  return totals;
}

}  // namespace

Configuration::Configuration(const Scenario& scenario, Warnings& warnings, hadoop::Leftovers leftovers)
    : Configuration(hadoop::written_properties(*scenario.settings), scenario.cluster, warnings, leftovers) {}

Configuration::Configuration(const std::vector<hadoop::Property>& written, const Cluster& cluster, Warnings& warnings,
                             hadoop::Leftovers leftovers)
    : properties(written) {
  hadoop::Findings findings(warnings, leftovers);
  for (const hadoop::Property* property : properties.misplaced()) {
    findings.warn(property->say("Hadoop does not take this from capacity-scheduler.xml; move it to yarn-site.xml"));
  }
  const hadoop::Section keys(properties, findings);
  settings = read_settings(keys, cluster);
  tree = read_queues(keys, settings, cluster);
  findings.throw_if_refused();
  totals = add_up(cluster, settings.types);
  tree.resize(totals);
}

}  // namespace headroom::capacity

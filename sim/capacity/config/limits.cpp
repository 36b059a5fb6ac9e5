#include "sim/capacity/config/limits.h"

namespace headroom::capacity {
namespace {

/// `given` is what the leaf's parent hands it of the default partition.
Amount master_limit(const Configuration& configuration, const Share& share, PartitionId partition,
                    const Amount& given) {
  if (!share.accessible) return {};
  const Settings& settings = configuration.settings;
  const Calculator& calculator = settings.calculator;
  const Amount seen =
      calculator.min(configuration.totals.cluster, calculator.down(share.maximum, settings.step), given);
  const bool of_seen = partition == kDefaultPartition && calculator.fits(share.guarantee, seen);
  return calculator.scale_up(of_seen ? seen : share.guarantee, share.master_percent, settings.step);
}

void add_subtree(const Configuration& configuration, QueueId id, const Amount& given, std::vector<Limits>& rows) {
  const Queue& queue = configuration.tree[id];
  for (PartitionId partition = 0; partition < queue.shares.size(); ++partition) {
    rows.push_back({id, partition, queue.shares[partition]});
    if (queue.leaf) rows.back().master_limit = master_limit(configuration, queue.shares[partition], partition, given);
  }
  const Calculator& calculator = configuration.settings.calculator;
  const Amount limit = calculator.min(configuration.totals.cluster, given, queue.shares[kDefaultPartition].maximum);
  for (const QueueId child : queue.children) {
    add_subtree(configuration, child, calculator.down(limit, configuration.settings.step), rows);
  }
}

}  // namespace

std::vector<Limits> limits_when_idle(const Configuration& configuration) {
  std::vector<Limits> rows;
  add_subtree(configuration, kRootQueue, configuration.totals.cluster, rows);
  return rows;
}

}  // namespace headroom::capacity

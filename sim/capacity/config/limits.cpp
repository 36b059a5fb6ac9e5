#include "sim/capacity/config/limits.h"

#include "sim/capacity/config/master_limits.h"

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
  return master_budget(calculator, settings.step, share, partition, seen);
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

/// A leaf always takes one master, however low its budget.
std::int64_t masters_within(const Amount& budget, const Settings& settings) {
  const Amount master = usual_master(settings);
  std::int64_t count = kNoLimit;
  for (std::size_t type = 0; type < settings.calculator.counted(); ++type) {
    if (master[type] > 0) count = std::min(count, budget[type] / master[type]);
  }
  return std::max<std::int64_t>(count, 1);
}

std::int64_t most_jobs(const QueueTree& tree, QueueId leaf) {
  std::int32_t most = tree[leaf].maximum_applications;
  for (QueueId queue = leaf; queue != kNone; queue = tree[queue].parent)
    most = std::min(most, tree[queue].parallel_apps);
  return tree[leaf].stopped ? 0 : std::max(most, 0);
}

Amount most_for_one_user(const Settings& settings, const Share& share, const Amount& total, float factor) {
  const Calculator& calculator = settings.calculator;
  if (factor == -1 || share.guarantee.is_zero()) return share.maximum;
  const Amount cap = calculator.scale(calculator.max(total, share.guarantee, settings.step), factor);
  return low(calculator.up(cap, settings.step), share.maximum);
}

}  // namespace

Amount usual_master(const Settings& settings) { return settings.calculator.up(Amount{{1536, 1}}, settings.step); }

UserLimits user_limits(const Configuration& configuration, const Limits& limits) {
  const Settings& settings = configuration.settings;
  const Queue& leaf = configuration.tree[limits.queue];
  const Share& share = limits.share;
  const float factor = leaf.user_limit_factor;
  const Amount own_budget = user_master_budget(settings.calculator, settings.step, share, factor, 1);
  const std::int64_t masters = masters_within(limits.master_limit.value_or(Amount{}), settings);
  const std::int64_t own_masters = std::min(masters, masters_within(own_budget, settings));
  const std::int64_t jobs = share.maximum.is_zero() ? 0 : most_jobs(configuration.tree, limits.queue);
  const std::int64_t own_jobs = std::clamp<std::int64_t>(
      std::min(leaf.maximum_applications_of_a_user, settings.parallel_apps_of_a_user), 0, jobs);
  return {most_for_one_user(settings, share, configuration.totals.partitions[limits.partition], factor),
          std::min(masters, jobs), std::min(own_masters, own_jobs), own_masters < own_jobs};
}

std::vector<Limits> limits_when_idle(const Configuration& configuration) {
  std::vector<Limits> rows;
  add_subtree(configuration, kRootQueue, configuration.totals.cluster, rows);
  return rows;
}

}  // namespace headroom::capacity

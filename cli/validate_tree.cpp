#include <fmt/core.h>

#include <ostream>

#include "analysis/text_table.h"
#include "cli/validate_output.h"
#include "sim/capacity/config/limits.h"

namespace headroom {
namespace {

using capacity::Amount;
using capacity::Configuration;
using capacity::Limits;

/// `12.5 GiB, 4 cores, 1 gpu`, for the first so many types.
std::string amount_text(const Amount& amount, const capacity::Types& types, std::size_t shown) {
  std::string text = fmt::format("{:.1f} GiB", static_cast<double>(amount[kMemory]) / 1024);
  for (std::size_t type = kCpu; type < shown; ++type) {
    text += ", " + (type == kCpu ? counted(amount[type], "core") : with_commas(amount[type]) + " " + types.names[type]);
  }
  return text;
}

std::vector<std::string> row_of(const Configuration& configuration, const Limits& limits) {
  const capacity::Queue& queue = configuration.tree[limits.queue];
  const capacity::Types& types = configuration.settings.types;
  const std::string indent(2 * std::ranges::count(queue.path, '.'), ' ');
  const auto percent = [](float share) { return fmt::format("{:.1f}%", share * 100); };
  return {
      indent + printable(queue.name()) + (queue.stopped ? " (stopped)" : ""),
      amount_text(limits.share.guarantee, types, types.names.size()),
      percent(limits.share.absolute_capacity),
      amount_text(limits.share.maximum, types, types.names.size()),
      percent(limits.share.absolute_maximum_capacity),
      limits.master_limit ? amount_text(*limits.master_limit, types, configuration.settings.calculator.counted()) : ""};
}

void write_partition(const Configuration& configuration, const std::vector<Limits>& all, PartitionId partition,
                     std::ostream& out) {
  const std::string& label = configuration.tree.labels()[partition];
  const bool has_labels = configuration.totals.partitions.size() > 1;
  if (has_labels) out << (label.empty() ? "Hosts with no label" : "Hosts labelled " + printable(label)) << ":\n";
  const std::string of_whole = has_labels ? "of these hosts" : "of cluster";
  std::vector<std::vector<std::string>> rows{{"queue", "guarantee", of_whole, "maximum", of_whole, "master budget"}};
  for (const Limits& limits : all) {
    if (limits.partition == partition && limits.share.accessible) rows.push_back(row_of(configuration, limits));
  }
  out << text_table(rows) << '\n';
}

}  // namespace

void write_limits_tree(const Configuration& configuration, std::ostream& out) {
  const std::vector<Limits> all = capacity::limits_when_idle(configuration);
  for (PartitionId partition = 0; partition < configuration.totals.partitions.size(); ++partition) {
    write_partition(configuration, all, partition, out);
  }
  out << "The master budget is what a queue's application masters may hold together while the cluster is idle.\n";
  if (!configuration.settings.calculator.dominant()) {
    out << "Only memory is scheduled: the default resource calculator does not count cores.\n";
  }
}

}  // namespace headroom

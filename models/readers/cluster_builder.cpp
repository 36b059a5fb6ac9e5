#include "models/readers/cluster_builder.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/host_groups.h"
#include "models/limits.h"
#include "models/text.h"

namespace headroom {
namespace {

Partition parse_label(std::string_view text, const Origin& origin) {
  const std::size_t bracket = std::min(text.find('('), text.size());
  const std::string label(trim(text.substr(0, bracket)));
  std::string option = lower(text.substr(bracket));
  std::erase(option, ' ');
  if (option.empty()) return {label, true};
  if (!label.empty() && option == "(exclusive=true)") return {label, true};
  if (!label.empty() && option == "(exclusive=false)") return {label, false};
  throw InputError(origin, fmt::format("'{:.80}' is not a label; write it like gpu or gpu(exclusive=false)", text));
}

void check_values(const HostRecord& record) {
  const auto refuse = [&](std::string_view why) { throw InputError(record.origin, why); };
  const Host& host = record.host;
  if (record.count.value_or(0) < 0) refuse(fmt::format("count is {}; it cannot be negative", *record.count));
  if (host.cpu_factor < kMinCpuFactor || host.cpu_factor > kMaxCpuFactor) {
    refuse(fmt::format("cpu_factor is {}; it must be from {} to {}", host.cpu_factor, kMinCpuFactor, kMaxCpuFactor));
  }
  if (host.price_per_hour.value_or(0) < 0) {
    refuse(fmt::format("price_per_hour is {}; it cannot be negative", *host.price_per_hour));
  }
  if (record.resources.empty()) {
    refuse(fmt::format("host '{:.80}' has no resources; give it at least cpu or memory", host.name));
  }
}

}  // namespace

void ClusterBuilder::add(const HostRecord& record) {
  check_values(record);
  if (std::ssize(cluster_.hosts) + record.count.value_or(1) > kMaxHosts) {
    throw InputError(record.origin, fmt::format("the cluster is past the limit of {} hosts", kMaxHosts));
  }
  Host host = record.host;
  host.size = size_of(record);
  host.partition = partition_of(record);
  host.thresholds = model_.thresholds;
  host.background = model_.background;
  for (std::string& group : split_names(record.groups)) {
    if (std::ranges::find(host.groups, group) == host.groups.end()) host.groups.push_back(std::move(group));
  }
  if (!record.count) return add_host(std::move(host), record.origin);
  std::int64_t& number = numbered_[record.host.name];
  for (std::int32_t i = 0; i < *record.count; ++i) {
    host.name = fmt::format("{}-{}", record.host.name, ++number);
    add_host(host, record.origin);
  }
}

Resources ClusterBuilder::size_of(const HostRecord& record) {
  ResourceTypes& types = cluster_.resources;
  Resources size{};
  size[kCpu] = types[kCpu].scale();
  for (const auto& [type, amount] : record.resources) {
    const std::size_t index = std::ranges::find(types, type) - types.begin();
    if (index == kMaxResourceTypes) {
      throw InputError(record.origin, fmt::format("'{}' is past the limit of {} kinds of resource, memory and cpu "
                                                  "included; remove one that no job asks for",
                                                  type.name, kMaxResourceTypes));
    }
    if (index == types.size()) types.push_back(type);
    declared_.resize(types.size());
    declared_[index] = type.name;
    size[index] = amount;
  }
  return size;
}

PartitionId ClusterBuilder::partition_of(const HostRecord& record) {
  const Partition partition = parse_label(record.label, record.origin);
  const auto [entry, is_new] = partitions_.emplace(partition.label, cluster_.partitions.size());
  if (is_new) cluster_.partitions.push_back(partition);
  if (cluster_.partitions[entry->second].exclusive == partition.exclusive) return entry->second;
  throw InputError(record.origin, fmt::format("label '{}' is exclusive on some hosts and not on others; write it the "
                                              "same way on all",
                                              partition.label));
}

void ClusterBuilder::add_host(Host host, const Origin& origin) {
  const auto name_of = [&](HostId known) -> std::string_view { return cluster_.hosts[known].name; };
  if (host_index_.number(host.name, name_of) != cluster_.hosts.size()) {
    throw InputError(origin, fmt::format("there is a host '{:.80}' already; rename one", host.name));
  }
  cluster_.hosts.push_back(std::move(host));
}

Cluster ClusterBuilder::finish() && {
  std::vector<Partition> by_name;
  std::vector<PartitionId> places(partitions_.size());
  for (const auto& [label, met] : partitions_) {
    places[met] = by_name.size();
    by_name.push_back(cluster_.partitions[met]);
  }
  cluster_.partitions = std::move(by_name);
  for (Host& host : cluster_.hosts) host.partition = places[host.partition];
  return std::move(cluster_);
}

}  // namespace headroom

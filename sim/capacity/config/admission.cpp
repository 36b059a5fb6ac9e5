#include "sim/capacity/config/admission.h"

#include <fmt/core.h>

#include "sim/capacity/config/sizes.h"

namespace headroom::capacity {

Admission::Admission(Configuration& configuration, const Scenario& scenario)
    : configuration_(configuration),
      trace_(*scenario.trace),
      cluster_(scenario.cluster),
      destination_of_name_(trace_.names.size(), kNone) {}

const Verdict& Admission::decide(JobId job, const JobCounts& counts) {
  const Job& submitted = trace_.jobs[job];
  verdict_.rejection.clear();
  verdict_.requests.clear();
  verdict_.priority = 0;
  verdict_.master = {configuration_.settings.step, kDefaultPartition};
  if (place(submitted) && take_requests(job) && within_limits(submitted, counts)) {
    verdict_.priority =
        std::min(submitted.priority.value_or(leaf().default_priority), configuration_.settings.maximum_priority);
  }
  return verdict_;
}

bool Admission::reject(std::string reason) {
  verdict_.rejection = std::move(reason);
  return false;
}

bool Admission::place(const Job& job) {
  std::uint32_t& known = destination_of_name_[job.queue];
  if (known == kNone) {
    known = static_cast<std::uint32_t>(destinations_.size());
    destinations_.push_back(look_up(job.queue == 0 ? std::string_view("default") : trace_.names[job.queue]));
  }
  const Destination& destination = destinations_[known];
  verdict_.queue = destination.queue;
  return destination.rejection.empty() || reject(destination.rejection);
}

Admission::Destination Admission::look_up(std::string_view name) const {
  const QueueTree& tree = configuration_.tree;
  const std::span<const QueueId> found = tree.find(name);
  if (found.size() > 1) {
    return {kNone, fmt::format("the queue name '{}' is ambiguous; use a full path, such as {} or {}", name,
                               tree[found[0]].path, tree[found[1]].path)};
  }
  if (found.size() == 1) {
    const Queue& queue = tree[found[0]];
    return {found[0], queue.leaf ? "" : fmt::format("{} is a parent queue; only a leaf takes jobs", queue.path)};
  }
  std::vector<std::string> leaves;
  for (QueueId id = 0; id < tree.size(); ++id) {
    if (tree[id].leaf) leaves.insert(leaves.end(), {std::string(tree[id].name()), tree[id].path});
  }
  return {kNone, fmt::format("there is no queue '{}'{}", name, did_you_mean(name, leaves))};
}

bool Admission::take_requests(JobId job) {
  return std::ranges::all_of(trace_.stages_of(job), [&](StageId stage) { return take_request(trace_.stages[stage]); });
}

bool Admission::take_request(const Stage& stage) {
  const Settings& settings = configuration_.settings;
  if (stage.kind == StageKind::kGang) {
    return reject(
        fmt::format("stage '{}' is a gang, which the capacity policy does not model", trace_.names[stage.name]));
  }
  Amount size = settings.types.request(stage.size);
  if (low(size, leaf().maximum_allocation) != size) return reject(why_too_large(stage, size));
  const PartitionId partition = partition_for(stage);
  if (partition == kNone) return reject(why_no_partition(stage));
  if (stage.kind == StageKind::kMaster) {
    size = round_request(size, leaf().maximum_allocation, settings);
    verdict_.master = {size, partition};
  }
  verdict_.requests.push_back({round_request(size, settings.maximum_allocation, settings), partition});
  return true;
}

const std::string& Admission::label_for(const Stage& stage) const {
  const std::string& of_masters = configuration_.settings.master_label;
  if (stage.label != 0) return trace_.names[stage.label];
  return stage.kind == StageKind::kMaster && !of_masters.empty() ? of_masters : leaf().default_label;
}

PartitionId Admission::partition_for(const Stage& stage) {
  const std::string& label = label_for(stage);
  if (label.empty()) return kDefaultPartition;
  const auto [entry, is_new] =
      partitions_.try_emplace({verdict_.queue, stage.label, stage.kind == StageKind::kMaster}, kNone);
  if (is_new && leaf().can_access(label)) {
    const auto found = std::ranges::find(cluster_.partitions, label, &Partition::label);
    if (found != cluster_.partitions.end()) entry->second = found - cluster_.partitions.begin();
  }
  return entry->second;
}

bool Admission::within_limits(const Job& job, const JobCounts& counts) {
  const QueueId id = verdict_.queue;
  const Queue& queue = leaf();
  const auto setting = [&](std::string_view key) { return configuration_.describe(id, key); };
  if (counts.in_cluster() >= configuration_.settings.maximum_applications) {
    return reject(fmt::format("the cluster already holds {} jobs: {}", counts.in_cluster(),
                              configuration_.describe(kNone, "maximum-applications")));
  }
  if (queue.stopped) return reject(fmt::format("{} is stopped: {}", queue.path, setting("state")));
  if (counts.in_leaf(id) >= queue.maximum_applications) {
    return reject(fmt::format("{} already holds {} jobs, and its limit is {}: {}", queue.path, counts.in_leaf(id),
                              queue.maximum_applications, setting("maximum-applications")));
  }
  if (counts.of_user(id, job.user) >= queue.maximum_applications_of_a_user) {
    return reject(fmt::format("{} already has {} jobs in {}, where a user may have {} of {}: {}; {}",
                              trace_.names[job.user], counts.of_user(id, job.user), queue.path,
                              queue.maximum_applications_of_a_user, queue.maximum_applications,
                              setting("minimum-user-limit-percent"), setting("user-limit-factor")));
  }
  return true;
}

std::string Admission::why_too_large(const Stage& stage, const Amount& asked) const {
  const Settings& settings = configuration_.settings;
  const Amount& most = leaf().maximum_allocation;
  std::size_t type = 0;
  while (asked[type] <= most[type]) ++type;
  const std::string unit = type == kMemory ? "MiB" : (type == kCpu ? "vcores" : settings.types.names[type]);
  return fmt::format("stage '{}' asks for {} {}, and the maximum allocation of {} is {}: {}", trace_.names[stage.name],
                     asked[type], unit, leaf().path, most[type],
                     configuration_.describe_maximum_allocation(verdict_.queue, type));
}

std::string Admission::why_no_partition(const Stage& stage) const {
  const std::string& label = label_for(stage);
  const std::string wish = fmt::format("stage '{}' needs the label '{}'", trace_.names[stage.name], label);
  if (leaf().can_access(label)) return wish + ", which no host has";
  return fmt::format("{}, which {} cannot access: {}", wish, leaf().path,
                     configuration_.describe(verdict_.queue, "accessible-node-labels"));
}

}  // namespace headroom::capacity

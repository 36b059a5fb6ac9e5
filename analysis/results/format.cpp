#include "analysis/results/format.h"

#include "models/values/limits.h"

namespace headroom::format {
namespace {

constexpr Meaning kTime{.unit = "ms"};
constexpr Meaning kAmount{.unit = "MiB of a size, else thousandths"};
constexpr Meaning kTotal{.unit = kAmount.unit, .least = 0};
/// Hadoop's arithmetic can take a share somewhat below nothing.
constexpr Meaning kShare{.unit = kAmount.unit, .least = -kMaxAmount};
constexpr Meaning kAmountTime{.unit = "(MiB of a size, else thousandths) x ms"};
constexpr Meaning kFraction{.unit = "fraction"};
constexpr Meaning kTasks{.unit = "tasks"};
constexpr Meaning kWork{.unit = "core-seconds"};

constexpr Meaning kResource{.row_of = "scenario/resources"};
constexpr Meaning kPartition{.row_of = "scenario/partitions"};
constexpr Meaning kHost{.row_of = "scenario/hosts"};
constexpr Meaning kJob{.row_of = "scenario/jobs"};
constexpr Meaning kStage{.row_of = "scenario/stages"};
constexpr Meaning kName{.row_of = "scenario/names"};
constexpr Meaning kOptions{.row_of = "scenario/slurm_options"};
constexpr Meaning kQueue{.row_of = "queue_tree"};
constexpr Meaning kReason{.row_of = "reasons"};

/// A table of one column.
template <class Value>
Layout<Value> list(std::string_view path, const char* column, const Meaning& meaning = {}) {
  return {path, [&](auto add, const Value& value) { add(column, value, meaning); }};
}

void add_time_and_series(auto add, const auto& row) {
  add("time", row.time, kTime);
  add("queue", row.series.queue, kQueue);
  add("partition", row.series.partition, kPartition);
  add("resource", row.series.resource, kResource);
}

Layout<BoundsRow> bounds(std::string_view path) {
  return Layout<BoundsRow>(path, [](auto add, const BoundsRow& row) {
    add_time_and_series(add, row);
    add("guarantee", row.value.guarantee, kShare);
    add("maximum", row.value.maximum, kShare);
  });
}

Layout<HostChange> changes(std::string_view path) {
  return Layout<HostChange>(path, [](auto add, const HostChange& change) {
    add("time", change.time, kTime);
    add("host", change.host, kHost);
    add("status", change.status, {.values = kHostStatuses});
  });
}

}  // namespace

Layout<std::uint8_t> settings() { return list<std::uint8_t>("scenario/settings", "protobuf"); }

Layout<ResourceType> resources() {
  return Layout<ResourceType>(kResource.row_of, [](auto add, const ResourceType& type) {
    add("name", type.name);
    add("is_size", type.is_size);
  });
}

Layout<Partition> partitions() {
  return Layout<Partition>(kPartition.row_of, [](auto add, const Partition& partition) {
    add("label", partition.label);
    add("exclusive", partition.exclusive);
  });
}

Layout<Host> hosts(std::size_t resources) {
  return Layout<Host>(kHost.row_of, [&](auto add, const Host& host) {
    add("name", host.name);
    add("size", host.size, kAmount, resources);
    add("partition", host.partition, kPartition);
    add("rack", host.rack);
    add("cluster", host.cluster);
    add("type", host.type);
    add("model", host.model);
    add("cpu_factor", host.cpu_factor);
    add("price_per_hour", host.price_per_hour, or_none({}));
    add("background_run_queue", host.background.run_queue);
    add("background_pg", host.background.pg);
    add("background_io", host.background.io);
    add("background_ls", host.background.ls);
    add("background_it", host.background.it);
  });
}

Layout<HostGroupRow> host_groups() {
  return Layout<HostGroupRow>("scenario/host_groups", [](auto add, const HostGroupRow& row) {
    add("host", row.host, kHost);
    add("group", row.group);
  });
}

Layout<HostThresholdRow> host_thresholds() {
  return Layout<HostThresholdRow>("scenario/host_thresholds", [](auto add, const HostThresholdRow& row) {
    add("host", row.host, kHost);
    add("index", row.threshold.index, {.values = kLoadIndexNames});
    add("sched", row.threshold.sched, or_none({}));
    add("stop", row.threshold.stop, or_none({}));
  });
}

Layout<HostChange> outages() { return changes("scenario/outages"); }

template <class Text>
Layout<Text> job_ids() {
  return list<Text>(kJob.row_of, "id");
}
template Layout<std::string> job_ids();
template Layout<std::string_view> job_ids();

Layout<Job> trace_jobs() {
  return Layout<Job>(kJob.row_of, [](auto add, const Job& job) {
    add("submit", job.submit, kTime);
    add("user", job.user, kName);
    add("queue", job.queue, kName);
    add("name", job.name, kName);
    add("project", job.project, kName);
    add("priority", job.priority, or_none({}));
    add("first_stage", job.stages.first);
    add("stages", job.stages.count);
    add("critical_path", job.critical_path, kTime);
    add("deadline", job.deadline, or_none(kTime));
    add("recorded_start", job.recorded_start, or_none(kTime));
    add("recorded_end", job.recorded_end, or_none(kTime));
    add("placed", job.placed);
    add("warm_up", job.warm_up);
    add("held", job.held, or_absent(kTime));
    add("from_totals", job.from_totals, or_absent(Meaning{}));
    add("cancelled", job.cancelled, or_absent(or_none(kTime)));
    add("options", job.options, or_absent(kOptions));
  });
}

Layout<SlurmOptions> slurm_options() {
  return or_absent(Layout<SlurmOptions>(kOptions.row_of, [](auto add, const SlurmOptions& options) {
    add("qos", options.qos, kName);
    add("features", options.features, kName);
    add("reservation", options.reservation, kName);
    add("gpu_type", options.gpu_type, kName);
    add("nodes", options.nodes);
    add("nice", options.nice);
    add("memory_per_node", options.memory_per_node, {.unit = "MiB"});
    add("gpus_per_node", options.gpus_per_node);
    add("exclusive", options.exclusive);
  }));
}

Layout<Stage> stages(std::size_t resources) {
  return Layout<Stage>(kStage.row_of, [&](auto add, const Stage& stage) {
    add("job", stage.job, kJob);
    add("name", stage.name, kName);
    add("label", stage.label, kName);
    add("kind", stage.kind, {.values = kStageKinds});
    add("local", stage.local);
    add("tasks", stage.tasks);
    add("tasks_per_host", stage.tasks_per_host);
    add("duration", stage.duration, kTime);
    add("first_duration", stage.durations.first);
    add("durations", stage.durations.count);
    add("first_dependency", stage.after.first);
    add("dependencies", stage.after.count);
    add("limit", stage.limit, or_none(kTime));
    add("size", stage.size, kAmount, resources);
    add("cpu_used", stage.cpu_used, or_none({.unit = "thousandths"}));
    add("memory_used", stage.memory_used, or_none({.unit = "MiB"}));
    add("think_time", stage.think_time, or_absent(kTime));
    add("startup", stage.startup, or_absent(kTime));
    add("shutdown", stage.shutdown, or_absent(kTime));
    add("recorded_hosts", stage.recorded_hosts, or_absent(kName));
  });
}

Layout<Time> durations() { return list<Time>("scenario/durations", "duration", kTime); }

Layout<StageId> dependencies() { return list<StageId>("scenario/dependencies", "stage", kStage); }

Layout<std::string> names() { return list<std::string>(kName.row_of, "text"); }

Layout<JobResult> jobs() {
  return Layout<JobResult>("jobs", [](auto add, const JobResult& job) {
    add("state", job.state, {.values = kJobStates});
    add("queue", job.queue, or_none(kQueue));
    add("intended_queue", job.intended_queue, or_none(kQueue));
    add("start", job.start, or_none(kTime));
    add("end", job.end, or_none(kTime));
    add("ideal", job.ideal, kTime);
    add("reason", job.reason, kReason);
    add("preempted_tasks", job.preempted_tasks);
    add("lost_work", job.lost_work, kWork);
    add("backfilled", job.backfilled, or_absent(Meaning{}));
  });
}

Layout<QueueResult> queue_tree(std::size_t resources) {
  return Layout<QueueResult>(kQueue.row_of, [&](auto add, const QueueResult& queue) {
    add("path", queue.path);
    add("parent", queue.parent, or_none(kQueue));
    add("starved", queue.starved, kTime);
    add("times_starved", queue.times_starved, or_absent(Meaning{}));
    add("longest_starved", queue.longest_starved, or_absent(kTime));
    add("held", queue.bill.held, or_absent(kAmountTime), resources);
    add("cost", queue.bill.cost, or_absent(or_none({})));
  });
}

Layout<QueueTotalsRow> queue_totals(std::size_t resources) {
  return Layout<QueueTotalsRow>("queue_totals", [&](auto add, const QueueTotalsRow& row) {
    add("queue", row.queue, kQueue);
    add("partition", row.partition, kPartition);
    add("allocated", row.totals.allocated, kAmountTime, resources);
    add("guarantee", row.totals.guarantee, kAmountTime, resources);
    add("maximum", row.totals.maximum, kAmountTime, resources);
    add("peak", row.totals.peak, kAmount, resources);
  });
}

Layout<Resources> sizes(std::size_t resources) {
  return {"sizes", [&](auto add, const Resources& size) { add("size", size, kAmount, resources); }};
}

Layout<std::uint32_t> granted() { return list<std::uint32_t>("granted", "size", {.row_of = "sizes"}); }

Layout<Time> host_totals() { return list<Time>("host_totals", "up_time", kTime); }

Layout<std::string> reasons() { return list<std::string>(kReason.row_of, "text"); }

Layout<std::string> notes() { return list<std::string>("notes", "text"); }

Layout<TaskRecord> tasks() {
  return Layout<TaskRecord>("tasks", [](auto add, const TaskRecord& task) {
    add("job", task.job, kJob);
    add("stage", task.stage, kStage);
    add("host", task.host, kHost);
    add("start", task.start, kTime);
    add("end", task.end, kTime);
    add("outcome", task.outcome, {.values = kOutcomes});
    add("count", task.count, kTasks);
  });
}

Layout<PreemptionRecord> preemptions() {
  return Layout<PreemptionRecord>("preemptions", [](auto add, const PreemptionRecord& record) {
    add("time", record.time, kTime);
    add("action", record.action, {.values = kActions});
    add("job", record.job, kJob);
    add("stage", record.stage, kStage);
    add("host", record.host, kHost);
    add("queue", record.queue, kQueue);
    add("start", record.start, or_none(kTime));
    add("rule", record.rule, {.values = kRules});
    add("lost_work", record.lost_work, kWork);
  });
}

Layout<SuspensionRecord> suspensions() {
  return Layout<SuspensionRecord>("suspensions", [](auto add, const SuspensionRecord& record) {
    add("job", record.job, kJob);
    add("stage", record.stage, kStage);
    add("host", record.host, kHost);
    add("count", record.count, kTasks);
    add("from", record.from, kTime);
    add("to", record.to, kTime);
    add("lends_cores", record.lends_cores, or_absent(Meaning{}));
  });
}

Layout<HostChange> host_changes() { return changes("host_changes"); }

Layout<UseRow> queues() {
  return Layout<UseRow>("queues", [](auto add, const UseRow& row) {
    add_time_and_series(add, row);
    add("used", row.value.used, kTotal);
    add("reserved", row.value.reserved, kTotal);
    add("pending", row.value.pending, kTotal);
    add("used_capacity", row.value.used_capacity, kFraction);
    add("absolute_used_capacity", row.value.absolute_used_capacity, kFraction);
    add("mean", row.mean, kAmount);
    add("peak", row.peak, kTotal);
  });
}

Layout<BoundsRow> queue_bounds() { return bounds("queue_bounds"); }

Layout<BoundsRow> bound_changes() { return or_absent(bounds("bound_changes")); }

Layout<ShareRow> fair_shares() {
  return or_absent(Layout<ShareRow>("fair_shares", [](auto add, const ShareRow& row) {
    add_time_and_series(add, row);
    add("fair_share", row.value, kShare);
  }));
}

Layout<Time> round_times() { return list<Time>("round_times", "time", kTime); }

Layout<RoundFiguresRow> rounds() {
  return Layout<RoundFiguresRow>("rounds", [](auto add, const RoundFiguresRow& row) {
    add_time_and_series(add, row);
    add("used", row.value.used, kShare);
    add("reserved", row.value.reserved, kShare);
    add("pending", row.value.pending, kShare);
    add("pending_less_reserved", row.value.unreserved, kShare);
    add("ideal", row.value.ideal, kShare);
    add("untouchable", row.value.untouchable, kShare);
    add("preemptable", row.value.preemptable, kShare);
    add("to_preempt", row.value.to_preempt, kShare);
    add("target", row.value.target, kShare);
  });
}

Layout<BoundsRow> round_bounds() { return bounds("round_bounds"); }

}  // namespace headroom::format

#include "analysis/results/stored_checks.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/values/limits.h"
#include "models/values/stage_graph.h"
#include "models/values/trace_size.h"

namespace headroom {
namespace {

/// Jitter and rounding may take a value somewhat past the limit of an input.
constexpr int kLeeway = 2;

/// False for NaN.
template <class Number>
bool between(Number value, std::type_identity_t<Number> least, std::type_identity_t<Number> most) {
  return value >= least && value <= most;
}

bool within(Slice slice, std::size_t size) { return std::size_t{slice.first} + slice.count <= size; }
bool holds(Slice slice, std::uint32_t index) { return index - slice.first < slice.count; }
bool is_time(Time time) { return between(time, 0, kLeeway * kMaxTime); }
bool is_time_or_never(Time time) { return time == kNever || is_time(time); }
bool is_duration(Time duration) { return between(duration, 1, kMaxDuration); }
bool is_amount(std::int64_t amount) { return between(amount, 0, kLeeway * kMaxAmount); }
bool is_size(const Resources& size) { return std::ranges::all_of(size, is_amount); }
bool is_quantity(double value) { return value >= 0 && std::isfinite(value); }

bool is_sound(const Host& host) {
  const Background& load = host.background;
  return is_size(host.size) && between(host.cpu_factor, kMinCpuFactor, kMaxCpuFactor) &&
         std::ranges::all_of(std::array{load.run_queue, load.pg, load.io, load.ls, load.it}, is_quantity) &&
         is_quantity(host.price_per_hour.value_or(0)) && host.thresholds.size() <= kLoadIndices;
}

bool changes_are_sound(const Cluster& cluster) {
  std::vector<HostStatus> statuses(cluster.hosts.size(), HostStatus::kUp);
  for (const HostChange& change : cluster.changes) {
    if (!is_time(change.time) || std::exchange(statuses[change.host], change.status) == change.status) return false;
  }
  return std::ranges::is_sorted(cluster.changes, {}, &HostChange::time);
}

bool job_is_sound(JobId id, const Trace& trace) {
  const Job& job = trace.jobs[id];
  if (!within(job.stages, trace.stages.size())) return false;
  const auto stages = trace.own_stages(job);
  const auto masters =
      std::ranges::count_if(stages, [](const Stage& stage) { return stage.kind == StageKind::kMaster; });
  const auto is_own = [&](const Stage& stage) { return stage.job == id; };
  return masters <= 1 && !stages.empty() && std::ranges::all_of(stages, is_own) && is_time(job.submit) &&
         is_time(job.held) &&
         std::ranges::all_of(std::array{job.deadline, job.recorded_start, job.recorded_end, job.cancelled},
                             is_time_or_never);
}

bool is_sound(const SlurmOptions& options) {
  return between(options.nodes, 0, kMaxHosts) && between(options.gpus_per_node, 0, kMaxHosts) &&
         between(options.memory_per_node, -1, kMaxAmount);
}

bool durations_are_sound(const Stage& stage, const Trace& trace) {
  if (!within(stage.durations, trace.durations.size())) return false;
  if (stage.kind == StageKind::kMaster) return stage.tasks == 1 && stage.duration == 0 && stage.durations.count == 0;
  if (!between(stage.tasks, 1, kMaxTasksPerStage) || !is_duration(stage.duration)) return false;
  if (stage.durations.count == 0) return true;
  const std::span each = std::span(trace.durations).subspan(stage.durations.first, stage.durations.count);
  return std::ssize(each) == stage.tasks && std::ranges::min(each) >= 1 && std::ranges::max(each) == stage.duration;
}

bool own_times_are_sound(const Stage& stage) {
  const auto in_range = [](Time time) { return between(time, 0, kMaxDuration); };
  return std::ranges::all_of(std::array{stage.think_time, stage.startup, stage.shutdown}, in_range) &&
         (stage.kind == StageKind::kMaster ? stage.think_time : stage.startup + stage.shutdown) == 0;
}

bool dependencies_are_sound(const Stage& stage, const Trace& trace) {
  if (!within(stage.after, trace.dependencies.size())) return false;
  if (stage.kind == StageKind::kMaster) return stage.after.count == 0;
  return std::ranges::all_of(trace.after(stage), [&](StageId earlier) {
    return trace.stages[earlier].job == stage.job && trace.stages[earlier].kind != StageKind::kMaster;
  });
}

bool is_sound(StageId id, const Trace& trace) {
  const Stage& stage = trace.stages[id];
  return holds(trace.jobs[stage.job].stages, id) && durations_are_sound(stage, trace) && own_times_are_sound(stage) &&
         dependencies_are_sound(stage, trace) && stage.tasks_per_host >= 0 && is_time_or_never(stage.limit) &&
         is_size(stage.size) && is_amount(stage.cpu_used.value_or(0)) && is_amount(stage.memory_used.value_or(0));
}

bool is_within_limits(const Trace& trace) try {
  TraceSize size;
  for (const Stage& stage : trace.stages) size.add(stage, trace.jobs[stage.job].stages.count);
  return true;
} catch (const InputError&) {
  return false;
}

bool is_sound(const JobResult& ran, const Job& job) {
  if (!is_quantity(ran.lost_work) || !between(ran.preempted_tasks, 0, kNever / kMaxStages)) return false;
  if (ran.state == JobState::kRejected) return true;
  if (ran.state == JobState::kStuck) return ran.start >= job.submit;
  if (ran.state == JobState::kCancelled && ran.start == kNever) return ran.end >= job.submit && ran.end != kNever;
  return ran.queue != kNone && between(ran.start, job.submit, ran.end) && ran.end != kNever;
}

bool is_sound(const QueueTotals& totals) {
  return std::ranges::all_of(totals.allocated, is_quantity) && std::ranges::min(totals.peak) >= 0;
}

bool is_sound(const QueueResult& queue, Time length) {
  // What is taken off for lent cores may leave a sum a hair below 0.
  return queue.starved <= length && std::ranges::min(queue.bill.held) > -1 && !(queue.bill.cost < -1e-6);
}

}  // namespace

std::string_view unsound_table(const Cluster& cluster) {
  if (!std::ranges::equal(std::span(cluster.resources).first(2), memory_and_cpu())) return "scenario/resources";
  if (cluster.partitions.empty() || !cluster.partitions[0].label.empty()) return "scenario/partitions";
  if (std::ssize(cluster.hosts) > kMaxHosts ||
      !std::ranges::all_of(cluster.hosts, [](const Host& host) { return is_sound(host); })) {
    return "scenario/hosts";
  }
  return changes_are_sound(cluster) ? "" : "scenario/outages";
}

std::string_view unsound_table(Trace& trace) {
  if (trace.names.empty() || !trace.names[0].empty()) return "scenario/names";
  if (!std::ranges::all_of(trace.options, [](const SlurmOptions& options) { return is_sound(options); }))
    return "scenario/slurm_options";
  for (JobId job = 0; job < trace.jobs.size(); ++job) {
    if (!job_is_sound(job, trace) || (job > 0 && trace.jobs[job].submit < trace.jobs[job - 1].submit))
      return "scenario/jobs";
  }
  for (StageId stage = 0; stage < trace.stages.size(); ++stage) {
    if (!is_sound(stage, trace)) return "scenario/stages";
  }
  if (!is_within_limits(trace)) return "scenario/stages";
  if (!find_critical_paths(trace).empty()) return "scenario/dependencies";
  return std::ranges::all_of(trace.jobs, is_duration, &Job::critical_path) ? "" : "scenario/jobs";
}

std::string_view unsound_table(const RunResult& result, const Trace& trace) {
  if (!is_time(result.begin)) return "begin";
  if (!between(result.end, result.begin, kNever / 2)) return "end";
  const Time length = result.end - result.begin;
  if (result.queues.empty()) return "queue_tree";
  for (const QueueResult& queue : result.queues) {
    if (!is_sound(queue, length)) return "queue_tree";
    if (!std::ranges::all_of(queue.partitions, [](const QueueTotals& each) { return is_sound(each); }))
      return "queue_totals";
  }
  if (std::ranges::any_of(result.host_up_time, [&](Time up) { return up > length; })) return "host_totals";
  if (!std::ranges::all_of(result.sizes, is_size)) return "sizes";
  if (result.size_of_stage.size() != trace.stages.size()) return "granted";
  const auto sound = [](const JobResult& ran, const Job& job) { return is_sound(ran, job); };
  return std::ranges::equal(result.jobs, trace.jobs, sound) ? "" : "jobs";
}

bool is_sound(const TaskRecord& task, const Trace& trace, const RunResult& result) {
  return trace.stages[task.stage].job == task.job && result.jobs[task.job].queue != kNone && task.start <= task.end;
}

}  // namespace headroom

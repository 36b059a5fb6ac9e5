#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/values/ids.h"
#include "models/values/import.h"
#include "models/values/packed_rows.h"
#include "models/values/resources.h"
#include "models/values/time.h"

namespace headroom {

enum class StageKind : std::uint8_t {
  kTasks,   ///< Start one by one.
  kGang,    ///< Start all together.
  kMaster,  ///< Starts first, and is held until the job ends.
};

/// A run of entries in one of the trace's shared lists.
struct Slice {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Where a job's id lies in Trace::job_ids.
struct IdText {
  std::size_t first = 0;
  std::size_t length = 0;
};

/// A number of tasks of one shape.
struct Stage {
  JobId job = 0;
  NameId name = 0;
  NameId label = 0;           ///< The empty name leaves it to the queue.
  NameId recorded_hosts = 0;  ///< A list such as `n[01-04]` or `4*a,2*b`. No policy but `recorded` places a job by it.
  StageKind kind = StageKind::kTasks;
  bool local = false;  ///< Its requests named hosts.
  std::array<std::byte, 6> padding{};
  std::int32_t tasks = 1;           ///< At least 1, and exactly 1 for a master.
  std::int32_t tasks_per_host = 0;  ///< Of a gang; 0 is any.
  Time duration = 0;                ///< Of its longest task, and at least 1; but 0 for a master.
  Slice durations;                  ///< One for each task, each at least 1; empty if they are all the same.
  Slice after;                      ///< The stages it waits for, each once. The master is never among them.
  Time limit = kNever;              ///< The user's estimate.
  Time think_time = 0;              ///< It is asked for so long after it became ready.
  Time startup = 0;                 ///< Of a master: its job asks for nothing until it has run so long.
  Time shutdown = 0;                ///< Of a master: its job ends so long after its last task.
  Resources size{};                 ///< Asked for by one task.
  OptionalAmount cpu_used;
  OptionalAmount memory_used;

  /// All that it adds to its job's time beside its tasks. No host is faster or slower at it.
  [[nodiscard]] Time own_time() const { return think_time + startup + shutdown; }
};

/// What a job asks of Slurm beside its tasks. Jobs that ask for the same share one.
struct SlurmOptions {
  NameId qos = 0;
  NameId features = 0;  ///< As `--constraint` takes them.
  NameId reservation = 0;
  NameId gpu_type = 0;
  std::int32_t nodes = 0;  ///< A gang runs on exactly so many; with 0, on any number.
  std::int32_t nice = 0;
  std::int64_t memory_per_node = -1;  ///< In MiB, in place of its tasks' memory. 0 is all of it, and -1 is not given.
  std::int32_t gpus_per_node = 0;     ///< In place of its tasks' GPUs.
  bool exclusive = false;

  auto operator<=>(const SlurmOptions&) const = default;
};

/// A graph of stages with no cycle and at most one master. A master is alone only if it has a start-up or a shutdown.
struct Job {
  IdText id;  ///< See Trace::id_of.
  Time submit = 0;
  NameId user = 0;
  NameId queue = 0;
  NameId name = 0;
  NameId project = 0;
  OptionalNumber<std::int32_t> priority;
  Slice stages;            ///< In file order.
  Time critical_path = 0;  ///< How long it takes with unlimited room, on hosts of CPU factor 1.
  Time held = 0;           ///< How long it was on hold before `submit`, which is when it became eligible.
  Time deadline = kNever;
  Time recorded_start = kNever;
  Time recorded_end = kNever;
  Time cancelled = kNever;    ///< When its owner withdrew it, if that was before it had started.
  std::uint32_t options = 0;  ///< Its position in Trace::options.
  std::uint32_t source = 0;   ///< The position of its file among the traces.
  bool warm_up = false;       ///< It runs, but counts in no metric.
  bool placed = false;        ///< It was admitted once already, so it keeps its queue and skips mappings and ACLs.
  bool from_totals = false;   ///< Its stages are inferred from resource-seconds, which cannot tell waiting from work.
  std::array<std::byte, 5> padding{};
};

/// Never changed by a run, so runs can share one.
struct Trace {
  ResourceTypes resources = memory_and_cpu();
  PackedRows<Job> jobs;  ///< By submit time, ties in file order.
  PackedRows<Stage> stages;
  std::string job_ids;  ///< End to end.
  std::vector<Time> durations;
  std::vector<StageId> dependencies;
  std::vector<SlurmOptions> options{SlurmOptions{}};  ///< Each once; the first asks for nothing.
  std::vector<std::string> names{""};                 ///< By NameId, each once; the first is empty.
  bool dated = false;                                 ///< Its times lie on the Unix clock.
  std::vector<Import> imports;                        ///< Of the files that are other systems' logs.
  /// For each of the scenario's traces, the position of the first of those that were read as one log with it.
  std::vector<std::uint32_t> first_of_log;
  std::vector<std::string> found_files;  ///< Those that were read because they are in a folder that was named.

  [[nodiscard]] auto stages_of(JobId job) const {
    const Slice slice = jobs[job].stages;
    return std::views::iota(slice.first, slice.first + slice.count);
  }
  [[nodiscard]] bool has(StageKind kind) const {
    return std::ranges::any_of(stages, [&](const Stage& stage) { return stage.kind == kind; });
  }
  /// How many of the jobs are no warm-up.
  [[nodiscard]] std::int64_t counted_jobs() const {
    return std::ranges::count_if(jobs, [](const Job& job) { return !job.warm_up; });
  }
  [[nodiscard]] auto own_stages(const Job& job) const { return stages.some(job.stages.first, job.stages.count); }
  [[nodiscard]] std::string_view id_of(const Job& job) const { return {job_ids.data() + job.id.first, job.id.length}; }
  [[nodiscard]] std::string_view id_of(JobId job) const { return id_of(jobs[job]); }
  /// What `id_of` gave earlier is no longer good.
  IdText keep_id(std::string_view id) { return {job_ids.append(id).size() - id.size(), id.size()}; }
  /// What one task asks for of a resource. In a loop over the types, it is quicker than `stages[stage].size[type]`.
  [[nodiscard]] std::int64_t asked(StageId stage, std::size_t type) const {
    return static_cast<std::int64_t>(stages.word_at(stage, offsetof(Stage, size) + type * sizeof(std::int64_t)));
  }
  [[nodiscard]] std::span<const StageId> after(const Stage& stage) const {
    return std::span(dependencies).subspan(stage.after.first, stage.after.count);
  }
  [[nodiscard]] Time duration(const Stage& stage, std::int32_t task) const {
    return stage.durations.count == 0 ? stage.duration : durations[stage.durations.first + task];
  }
};

}  // namespace headroom

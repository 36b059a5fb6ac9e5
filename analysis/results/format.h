#pragma once

// The tables of a results file, as docs/results.md describes them. Files of every released version must stay readable:
// add tables, columns and values at the end of their lists, and never rename one or change its meaning.
// Mark an added table or column with `or_absent`.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "analysis/results/rows.h"
#include "analysis/results/storage/layout.h"
#include "models/values/cluster.h"
#include "models/values/trace.h"
#include "sim/accounting/recorder.h"
#include "sim/accounting/result.h"

namespace headroom::format {

constexpr std::int64_t kVersion = 2;

// The words for each enumeration, in the order of its values.
inline constexpr auto kJobStates = std::to_array<std::string_view>({"finished", "rejected", "stuck", "cancelled"});
inline constexpr auto kOutcomes = std::to_array<std::string_view>({"finished", "preempted", "lost", "killed"});
inline constexpr auto kStageKinds = std::to_array<std::string_view>({"tasks", "gang", "master"});
inline constexpr auto kActions = std::to_array<std::string_view>({"warned", "killed", "suspended"});
inline constexpr auto kHostStatuses = std::to_array<std::string_view>({"up", "closed", "down"});
inline constexpr auto kRules = std::to_array<std::string_view>(
    {"queue_priority", "reservation", "between_queues", "balance", "within_queue", "ownership", "share_priority",
     "share_ratio", "load_threshold", "fair_share", "min_share"});

struct HostGroupRow {
  HostId host = 0;
  std::string group;
};

struct HostThresholdRow {
  HostId host = 0;
  Threshold threshold;
};

struct QueueTotalsRow {
  QueueId queue = 0;
  PartitionId partition = 0;
  QueueTotals totals;
};

// The scenario. `resources` is the number of resource types.
Layout<std::uint8_t> settings();
Layout<ResourceType> resources();
Layout<Partition> partitions();
Layout<Host> hosts(std::size_t resources);
Layout<HostGroupRow> host_groups();
Layout<HostThresholdRow> host_thresholds();
Layout<HostChange> outages();
/// A column of the next table. It is read as strings, and written from views.
template <class Text>
Layout<Text> job_ids();
Layout<Job> trace_jobs();
Layout<SlurmOptions> slurm_options();
Layout<Stage> stages(std::size_t resources);
Layout<Time> durations();
Layout<StageId> dependencies();
Layout<std::string> names();

// The result.
Layout<JobResult> jobs();
Layout<QueueResult> queue_tree(std::size_t resources);
Layout<QueueTotalsRow> queue_totals(std::size_t resources);
Layout<Resources> sizes(std::size_t resources);
Layout<std::uint32_t> granted();
Layout<Time> host_totals();
Layout<std::string> reasons();
Layout<std::string> notes();

// What happened on the way.
Layout<TaskRecord> tasks();
Layout<PreemptionRecord> preemptions();
Layout<SuspensionRecord> suspensions();
Layout<HostChange> host_changes();
Layout<UseRow> queues();
Layout<BoundsRow> queue_bounds();
Layout<BoundsRow> bound_changes();
Layout<ShareRow> fair_shares();
Layout<Time> round_times();
Layout<RoundFiguresRow> rounds();
Layout<BoundsRow> round_bounds();

}  // namespace headroom::format

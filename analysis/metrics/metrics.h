#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/metrics/job_selection.h"
#include "analysis/metrics/not_finished.h"
#include "analysis/output/measure.h"
#include "models/values/scenario.h"
#include "sim/accounting/result.h"

namespace headroom {

struct Metric {
  std::string name;
  Measure unit;
  /// Infinite if it hangs on a job that never finished; NaN if there is nothing to measure.
  double value;
};

/// The same names in the same order, for every scope and every run on the same resource types.
using Metrics = std::vector<Metric>;

/// kNever if it did not finish.
inline Time delay_of(Time submit, const JobResult& ran) {
  return ran.state == JobState::kFinished ? ran.end - submit - ran.ideal : kNever;
}

/// The path of the queue that a job counts in, or else the name that it asked for.
inline const std::string& queue_name(const Trace& trace, const Job& job, const RunResult& result,
                                     const JobResult& ran) {
  return ran.counted_queue() == kNone ? trace.names[job.queue] : result.queues[ran.counted_queue()].path;
}

/// Where no queues were set up, all jobs share one, and only the trace's names tell them apart.
inline bool has_only_default_queue(const RunResult& result) {
  return result.queues.size() == 2 && result.queues.back().path == "root.default";
}

inline std::string path_of_queue(const std::string& name) {
  return name == "root" || name.starts_with("root.") ? name : "root." + name;
}

/// By nearest rank: the least value that so many percent of them do not exceed. It reorders them.
double percentile(std::vector<double>& values, std::size_t percent);

/// `mean`, `p50`, `p95`, `p99` or `max`. It reorders them.
double statistic(std::vector<double>& values, std::string_view name);

/// Throws std::out_of_range if there is none of that name.
double value_of(const Metrics& metrics, std::string_view name);
/// NaN if there is none, as for a resource that this run lacks.
double value_or_nothing(const Metrics& metrics, std::string_view name);

/// Of a metric, with or without its queue.
inline bool more_is_better(std::string_view name) {
  return name.substr(name.rfind(':') + 1).starts_with("utilization.");
}

/// The names and units that runs on this cluster have.
Metrics metric_catalogue(const Cluster& cluster);

/// The one table of metrics. A queue's cover its subtree; the root's are the cluster's, and cover every job.
class MetricsTable {
 public:
  /// Both must outlive the table.
  MetricsTable(const Scenario& scenario, const RunResult& result);

  /// A job that was rejected or is stuck counts as taking for ever, so that it can never make a time look better.
  /// One that was cancelled has a wait if it started, and no other time.
  [[nodiscard]] Metrics of(QueueId queue) const;
  /// Only the job times, without the jobs that were rejected or are stuck. To be shown beside the count of those.
  [[nodiscard]] Metrics of_finished_jobs(QueueId queue) const;

  /// Its job times and counts are of these jobs alone.
  [[nodiscard]] MetricsTable only(const JobSelection& selection) const;
  /// Those that count in the queue's metrics.
  [[nodiscard]] const std::vector<JobId>& jobs_of(QueueId queue) const { return jobs_[queue]; }

  /// What its tasks held of a resource, as a share of the hosts that were up. If that was not scheduled, it is what
  /// they asked for, and may be above 1.
  [[nodiscard]] double utilization(QueueId queue, std::size_t resource) const;
  /// Totals of the queue, such as `&QueueTotals::guarantee`, as a share of the hosts that were up.
  [[nodiscard]] double share(QueueId queue, ResourceTime QueueTotals::* total, std::size_t resource) const;

 private:
  [[nodiscard]] Metrics job_times(std::span<const JobId> jobs) const;
  [[nodiscard]] Metrics job_counts(std::span<const JobId> jobs) const;

  const Scenario& scenario_;
  const RunResult& result_;
  std::vector<std::vector<JobId>> jobs_;  ///< By queue, with those of its subtree.
  std::vector<double> starved_;           ///< By queue, as are the next two.
  std::vector<double> mean_to_guarantee_;
  std::vector<double> longest_to_guarantee_;
  Bill hosts_{.cost = 0};  ///< What they offered and cost while they were up.
};

}  // namespace headroom

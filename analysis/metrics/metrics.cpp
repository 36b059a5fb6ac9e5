#include "analysis/metrics/metrics.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace headroom {
namespace {

/// Slowdown counts a shorter job as this long, or the shortest jobs would swamp it.
constexpr Time kSlowdownBound = 10 * kSecond;

struct JobTime {
  const char* name;
  Measure unit;
  double (*of_finished)(Time submit, const JobResult&);
  bool needs_end = true;
};

constexpr auto kJobTimes = std::to_array<JobTime>({
    {"wait", Measure::kSeconds, [](Time submit, const JobResult& ran) { return seconds(ran.start - submit); }, false},
    {"turnaround", Measure::kSeconds, [](Time submit, const JobResult& ran) { return seconds(ran.end - submit); }},
    {"slowdown", Measure::kRatio,
     [](Time submit, const JobResult& ran) {
       return std::max(1.0, static_cast<double>(ran.end - submit) / std::max(ran.ideal, kSlowdownBound));
     }},
    {"delay", Measure::kSeconds, [](Time submit, const JobResult& ran) { return seconds(delay_of(submit, ran)); }},
});

/// As `percentile`, but the values before `from` are known to be the least, and `from` moves on to this one.
double next_percentile(std::vector<double>& values, std::size_t percent, std::size_t& from) {
  if (values.empty()) return kNothing;
  const std::size_t place = (values.size() * percent + 99) / 100 - 1;
  std::nth_element(values.begin() + std::exchange(from, place), values.begin() + place, values.end());
  return values[place];
}

void add_statistics(Metrics& metrics, const JobTime& time, std::vector<double>& values) {
  const std::string name = time.name;
  const double mean = values.empty() ? kNothing : std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  metrics.push_back({name + ".mean", time.unit, mean});
  std::size_t from = 0;
  for (const auto& [statistic, percent] : {std::pair{".p50", 50}, {".p95", 95}, {".p99", 99}, {".max", 100}}) {
    metrics.push_back({name + statistic, time.unit, next_percentile(values, percent, from)});
  }
}

/// A parent's own time below its guarantee can grow while every leaf's falls, so it takes that of its worst leaf.
std::vector<double> of_worst_leaf(const RunResult& result, double (*figure)(const QueueResult&)) {
  std::vector<double> worst(result.queues.size(), -1);
  for (std::size_t queue = worst.size(); queue-- > 0;) {
    if (worst[queue] < 0) worst[queue] = figure(result.queues[queue]);
    if (const QueueId parent = result.queues[queue].parent; parent != kNone)
      worst[parent] = std::max(worst[queue], worst[parent]);
  }
  return worst;
}

double time_starved(const QueueResult& queue) { return seconds(queue.starved); }

double mean_time_to_guarantee(const QueueResult& queue) {
  return queue.times_starved < 0 ? kNothing : time_starved(queue) / std::max<double>(queue.times_starved, 1);
}

double longest_time_to_guarantee(const QueueResult& queue) {
  return queue.times_starved < 0 ? kNothing : seconds(queue.longest_starved);
}

}  // namespace

double percentile(std::vector<double>& values, std::size_t percent) {
  std::size_t from = 0;
  return next_percentile(values, percent, from);
}

double statistic(std::vector<double>& values, std::string_view name) {
  Metrics all;
  add_statistics(all, {""}, values);
  return value_of(all, "." + std::string(name));
}

double value_of(const Metrics& metrics, std::string_view name) {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  if (found == metrics.end()) throw std::out_of_range("no metric " + std::string(name));
  return found->value;
}

double value_or_nothing(const Metrics& metrics, std::string_view name) {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found == metrics.end() ? kNothing : found->value;
}

Metrics metric_catalogue(const Cluster& cluster) {
  Scenario empty;
  empty.cluster.resources = cluster.resources;
  empty.trace = std::make_shared<Trace>();
  const RunResult nothing{.queues = {{.partitions = {{}}}}};
  return MetricsTable(empty, nothing).of(kRootQueue);
}

MetricsTable::MetricsTable(const Scenario& scenario, const RunResult& result)
    : scenario_(scenario),
      result_(result),
      jobs_(result.queues.size()),
      starved_(of_worst_leaf(result, time_starved)),
      mean_to_guarantee_(of_worst_leaf(result, mean_time_to_guarantee)),
      longest_to_guarantee_(of_worst_leaf(result, longest_time_to_guarantee)) {
  for (JobId id = 0; id < result.jobs.size(); ++id) {
    if (scenario.trace->jobs[id].warm_up) continue;
    const JobResult& job = result.jobs[id];
    QueueId queue = job.counted_queue();
    if (queue == kNone) queue = kRootQueue;
    for (; queue != kNone; queue = result.queues[queue].parent) jobs_[queue].push_back(id);
  }
  for (HostId id = 0; id < scenario.cluster.hosts.size(); ++id) {
    const Host& host = scenario.cluster.hosts[id];
    const auto up = static_cast<double>(result.host_up_time[id]);
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) hosts_.held[type] += host.size[type] * up;
    hosts_.cost += host.price_per_hour.value_or(kNothing) * up / kHour;
  }
}

Metrics MetricsTable::of(QueueId queue) const {
  Metrics metrics = job_times(jobs_[queue]);
  const ResourceTypes& types = scenario_.cluster.resources;
  for (std::size_t type = 0; type < types.size(); ++type) {
    metrics.push_back({"utilization." + types[type].name, Measure::kFraction, utilization(queue, type)});
  }
  std::ranges::move(job_counts(jobs_[queue]), std::back_inserter(metrics));
  metrics.push_back({"starved_time", Measure::kSeconds, starved_[queue]});
  // The cluster pays for its hosts, and a queue for its tasks.
  metrics.push_back({"cost", Measure::kMoney, (queue == kRootQueue ? hosts_ : result_.queues[queue].bill).cost});
  metrics.push_back({"time_to_guarantee.mean", Measure::kSeconds, mean_to_guarantee_[queue]});
  metrics.push_back({"time_to_guarantee.max", Measure::kSeconds, longest_to_guarantee_[queue]});
  const auto is_cancelled = [&](JobId job) { return result_.jobs[job].state == JobState::kCancelled; };
  metrics.push_back(
      {"cancelled_jobs", Measure::kCount, static_cast<double>(std::ranges::count_if(jobs_[queue], is_cancelled))});
  return metrics;
}

MetricsTable MetricsTable::only(const JobSelection& selection) const {
  MetricsTable table = *this;
  for (std::vector<JobId>& jobs : table.jobs_)
    std::erase_if(jobs, [&](JobId job) { return !selection.has(*scenario_.trace, job); });
  return table;
}

Metrics MetricsTable::of_finished_jobs(QueueId queue) const {
  std::vector<JobId> finished = jobs_[queue];
  std::erase_if(finished, [&](JobId job) { return has_failed(result_.jobs[job]); });
  return job_times(finished);
}

double MetricsTable::share(QueueId queue, ResourceTime QueueTotals::* total, std::size_t resource) const {
  double part = 0;
  for (const QueueTotals& totals : result_.queues[queue].partitions) part += (totals.*total)[resource];
  return ratio(part, hosts_.held[resource]);
}

double MetricsTable::utilization(QueueId queue, std::size_t resource) const {
  if (result_.scheduled[resource]) return share(queue, &QueueTotals::allocated, resource);
  return ratio(result_.queues[queue].bill.held[resource], hosts_.held[resource]);
}

Metrics MetricsTable::job_times(std::span<const JobId> jobs) const {
  const PackedRows<Job>& trace = scenario_.trace->jobs;
  Metrics metrics;
  std::vector<double> values;
  values.reserve(jobs.size());
  for (const JobTime& time : kJobTimes) {
    values.clear();
    for (const JobId job : jobs) {
      const JobResult& ran = result_.jobs[job];
      if (ran.state == JobState::kCancelled && (time.needs_end || ran.start == kNever)) continue;
      values.push_back(has_failed(ran) ? kForEver : time.of_finished(trace[job].submit, ran));
    }
    add_statistics(metrics, time, values);
  }
  Time last_end = 0;
  for (const JobId job : jobs)
    last_end = std::max(last_end, has_failed(result_.jobs[job]) ? kNever : result_.jobs[job].end);
  double makespan = kNothing;
  if (!jobs.empty()) makespan = last_end == kNever ? kForEver : seconds(last_end - trace[jobs.front()].submit);
  metrics.push_back({"makespan", Measure::kSeconds, makespan});
  return metrics;
}

Metrics MetricsTable::job_counts(std::span<const JobId> jobs) const {
  double rejected = 0;
  double stuck = 0;
  double late = 0;
  double preempted = 0;
  double lost_work = 0;
  for (const JobId job : jobs) {
    const JobResult& ran = result_.jobs[job];
    const Time end = has_failed(ran) ? kNever : ran.end;
    rejected += ran.state == JobState::kRejected ? 1 : 0;
    stuck += ran.state == JobState::kStuck ? 1 : 0;
    late += end > scenario_.trace->jobs[job].deadline ? 1 : 0;
    preempted += ran.preempted_tasks;
    lost_work += ran.lost_work;
  }
  return {{"jobs", Measure::kCount, static_cast<double>(jobs.size())},
          {"rejected_jobs", Measure::kCount, rejected},
          {"unfinished_jobs", Measure::kCount, stuck},
          {"missed_deadlines", Measure::kCount, late},
          {"preempted_tasks", Measure::kCount, preempted},
          {"lost_work", Measure::kCoreSeconds, lost_work}};
}

}  // namespace headroom

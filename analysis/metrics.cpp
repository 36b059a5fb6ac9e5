#include "analysis/metrics.h"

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
  double (*of_finished)(const Job&, const JobResult&);
};

constexpr auto kJobTimes = std::to_array<JobTime>({
    {"wait", Measure::kSeconds, [](const Job& job, const JobResult& ran) { return seconds(ran.start - job.submit); }},
    {"turnaround", Measure::kSeconds,
     [](const Job& job, const JobResult& ran) { return seconds(ran.end - job.submit); }},
    {"slowdown", Measure::kRatio,
     [](const Job& job, const JobResult& ran) {
       return std::max(1.0, static_cast<double>(ran.end - job.submit) / std::max(ran.ideal, kSlowdownBound));
     }},
    {"delay", Measure::kSeconds, [](const Job& job, const JobResult& ran) { return seconds(delay_of(job, ran)); }},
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

}  // namespace

double percentile(std::vector<double>& values, std::size_t percent) {
  std::size_t from = 0;
  return next_percentile(values, percent, from);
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
    : scenario_(scenario), result_(result), jobs_(result.queues.size()), supply_(scenario.cluster.partitions.size()) {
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
    Supply& supply = supply_[host.partition];
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) supply.amount[type] += host.size[type] * up;
    supply.cost += host.price_per_hour.value_or(kNothing) * up / kHour;
  }
}

Metrics MetricsTable::of(QueueId queue) const {
  Metrics metrics = job_times(jobs_[queue]);
  const ResourceTypes& types = scenario_.cluster.resources;
  for (std::size_t type = 0; type < types.size(); ++type) {
    const double utilization = share(queue, &QueueTotals::allocated, type);
    metrics.push_back({"utilization." + types[type].name, Measure::kFraction, utilization});
  }
  std::ranges::move(job_counts(jobs_[queue]), std::back_inserter(metrics));
  metrics.push_back({"starved_time", Measure::kSeconds, seconds(result_.queues[queue].starved)});
  metrics.push_back({"cost", Measure::kMoney, cost(queue)});
  return metrics;
}

Metrics MetricsTable::of_finished_jobs(QueueId queue) const {
  std::vector<JobId> finished = jobs_[queue];
  std::erase_if(finished, [&](JobId job) { return result_.jobs[job].state != JobState::kFinished; });
  return job_times(finished);
}

double MetricsTable::share(QueueId queue, ResourceTime QueueTotals::* total, std::size_t resource) const {
  double part = 0;
  double whole = 0;
  for (const QueueTotals& totals : result_.queues[queue].partitions) part += (totals.*total)[resource];
  for (const Supply& supply : supply_) whole += supply.amount[resource];
  return ratio(part, whole);
}

/// In one pass, since most of the cost is that of fetching each job.
Metrics MetricsTable::job_times(std::span<const JobId> jobs) const {
  const std::vector<Job>& trace = scenario_.trace->jobs;
  std::array<std::vector<double>, kJobTimes.size()> values;
  for (std::vector<double>& of_time : values) of_time.reserve(jobs.size());
  Time last_end = 0;
  for (const JobId job : jobs) {
    const JobResult& ran = result_.jobs[job];
    const bool finished = ran.state == JobState::kFinished;
    last_end = std::max(last_end, finished ? ran.end : kNever);
    for (std::size_t time = 0; time < values.size(); ++time)
      values[time].push_back(finished ? kJobTimes[time].of_finished(trace[job], ran) : kForEver);
  }
  Metrics metrics;
  for (std::size_t time = 0; time < values.size(); ++time) add_statistics(metrics, kJobTimes[time], values[time]);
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
    const Time end = ran.state == JobState::kFinished ? ran.end : kNever;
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

/// A partition's cost is borne in equal parts by the resources that it has.
double MetricsTable::price(PartitionId partition, std::size_t resource) const {
  const Supply& supply = supply_[partition];
  if (supply.amount[resource] == 0) return 0;
  const auto types = std::ranges::count_if(supply.amount, [](double amount) { return amount > 0; });
  return supply.cost / static_cast<double>(types) / supply.amount[resource];
}

/// The cluster pays for its hosts, and a queue for what it was allocated.
double MetricsTable::cost(QueueId queue) const {
  double sum = 0;
  for (PartitionId partition = 0; partition < supply_.size(); ++partition) {
    if (queue == kRootQueue) {
      sum += supply_[partition].cost;
      continue;
    }
    const ResourceTime& allocated = result_.queues[queue].partitions[partition].allocated;
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) sum += allocated[type] * price(partition, type);
  }
  return sum;
}

}  // namespace headroom

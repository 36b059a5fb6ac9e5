#include "analysis/metrics/occupancy.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "analysis/metrics/supply.h"

namespace headroom {
namespace {

/// The averages of a sum of amounts over equal steps of time. Adding one costs the same however long it lasts.
class StepMeans {
 public:
  StepMeans(Time begin, Time end)
      : begin_(begin),
        end_(end),
        step_(std::max((end - begin) / kMostSteps + 1, kSecond)),
        changes_((end - begin) / step_ + 2) {}

  void add(Time from, Time to, double amount) {
    if (to <= from) return;
    change(from, amount);
    change(to, -amount);
  }

  [[nodiscard]] std::vector<double> means() const {
    std::vector<double> means(changes_.size());
    std::partial_sum(changes_.begin(), changes_.end(), means.begin());
    return means;
  }

 private:
  static constexpr Time kMostSteps = 16384;

  /// It counts in its own step for the part that is left.
  void change(Time time, double amount) {
    const Time offset = std::clamp(time, begin_, end_) - begin_;
    const double past = static_cast<double>(offset % step_) / static_cast<double>(step_);
    changes_[offset / step_] += amount * (1 - past);
    changes_[offset / step_ + 1] += amount * past;
  }

  Time begin_;
  Time end_;
  Time step_;
  std::vector<double> changes_;
};

struct StartAndEnd {
  Time start;
  Time end;
};

/// What a job holds on average, if it runs so long.
ResourceTime mean_held(const Trace& trace, JobId job, Time length) {
  ResourceTime held{};
  for (const StageId id : trace.stages_of(job)) {
    const Stage& stage = trace.stages[id];
    const auto each = std::span(trace.durations).subspan(stage.durations.first, stage.durations.count);
    const double work = each.empty() ? static_cast<double>(stage.duration) * stage.tasks
                                     : std::accumulate(each.begin(), each.end(), 0.0);
    const double tasks =
        stage.kind == StageKind::kMaster ? 1 : std::min<double>(work / static_cast<double>(length), stage.tasks);
    for (std::size_t type = 0; type < trace.resources.size(); ++type)
      held[type] += tasks * static_cast<double>(trace.asked(id, type));
  }
  return held;
}

/// What the hosts that are down or closed have.
std::vector<double> out_of_service(const Cluster& cluster, std::size_t type, StepMeans out) {
  std::vector<bool> is_out(cluster.hosts.size());
  for (const HostChange& change : cluster.changes) {
    if (is_out[change.host] == (change.status != HostStatus::kUp)) continue;
    is_out[change.host].flip();
    const auto size = static_cast<double>(cluster.hosts[change.host].size[type]);
    out.add(change.time, kNever, is_out[change.host] ? size : -size);
  }
  return out.means();
}

double weighted_mean(const std::vector<double>& values, const std::vector<double>& weights) {
  constexpr double kRoundingError = 1e-6;
  const double all = std::accumulate(weights.begin(), weights.end(), 0.0);
  return all > kRoundingError ? std::inner_product(values.begin(), values.end(), weights.begin(), 0.0) / all : 0;
}

Occupancy occupancy_of(const Scenario& scenario, const RunResult& result, const auto& times_of) {
  const Trace& trace = *scenario.trace;
  const Time begin = trace.jobs.front().submit;
  Time end = begin;
  for (JobId job = 0; job < trace.jobs.size(); ++job) {
    if (const Time ended = times_of(job).end; ended != kNever) end = std::max(end, ended);
  }
  const StepMeans nothing(begin, end);
  const std::vector<std::size_t> types = scheduled_resources(scenario.cluster, result);
  StepMeans waiting = nothing;
  std::vector<StepMeans> held(trace.resources.size(), nothing);
  for (JobId job = 0; job < trace.jobs.size(); ++job) {
    const StartAndEnd ran = times_of(job);
    if (ran.start == kNever || ran.end == kNever) continue;
    waiting.add(trace.jobs[job].submit, ran.start, 1);
    const ResourceTime amounts = mean_held(trace, job, std::max<Time>(ran.end - ran.start, 1));
    for (const std::size_t type : types) held[type].add(ran.start, ran.end, amounts[type]);
  }
  Occupancy found;
  const std::vector<double> waiting_jobs = waiting.means();
  std::vector<double> idle(waiting_jobs.size(), 1);
  const Resources whole = cluster_size(scenario.cluster);
  for (const std::size_t type : types) {
    const auto supply = static_cast<double>(whole[type]);
    const std::vector<double> used = held[type].means();
    const std::vector<double> out = out_of_service(scenario.cluster, type, nothing);
    for (std::size_t step = 0; step < idle.size(); ++step)
      idle[step] = std::clamp(1 - (used[step] + out[step]) / supply, 0.0, idle[step]);
    if (const double peak = std::ranges::max(used) / supply; peak > found.peak)
      found = {.peak = peak, .peak_resource = type};
  }
  found.idle_while_waiting = weighted_mean(idle, waiting_jobs);
  return found;
}

}  // namespace

Occupancy Occupancy::recorded(const Scenario& scenario, const RunResult& result) {
  return occupancy_of(scenario, result, [&](JobId id) {
    const Job& job = scenario.trace->jobs[id];
    // Where one of its times is missing, a job is taken not to have waited there.
    if (job.recorded_start == kNever && job.recorded_end != kNever) return StartAndEnd{job.submit, job.recorded_end};
    if (job.recorded_end == kNever && job.recorded_start != kNever)
      return StartAndEnd{job.recorded_start, job.recorded_start + job.critical_path};
    return StartAndEnd{job.recorded_start, job.recorded_end};
  });
}

Occupancy Occupancy::simulated(const Scenario& scenario, const RunResult& result) {
  return occupancy_of(scenario, result,
                      [&](JobId id) { return StartAndEnd{result.jobs[id].start, result.jobs[id].end}; });
}

}  // namespace headroom

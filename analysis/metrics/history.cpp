#include "analysis/metrics/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "analysis/metrics/metrics.h"
#include "analysis/output/text_table.h"
#include "analysis/policies/policy.h"
#include "models/text/units.h"

namespace headroom {
namespace {

constexpr std::size_t kMostMisses = 3;
constexpr std::size_t kMostQueuesShown = 8;

std::string duration(double seconds) { return format_duration(std::llround(seconds) * kSecond); }

/// 0 for one task or a master alone, 1 for up to 4, 2 for up to 16, and so on.
int size_class(const Trace& trace, JobId job) {
  std::uint64_t tasks = 0;
  for (const StageId id : trace.stages_of(job))
    tasks += trace.stages[id].kind == StageKind::kMaster ? 0 : trace.stages[id].tasks;
  return static_cast<int>(std::bit_width(std::max<std::uint64_t>(tasks, 1) - 1) + 1) / 2;
}

std::string name_of_size(int size) {
  const std::int64_t most = std::int64_t{1} << (2 * size);
  return size == 0 ? "1 task" : fmt::format("{}-{} tasks", most / 4 + 1, most);
}

}  // namespace

History::Group::Group(std::string name, const std::vector<JobId>& jobs, const History& history)
    : name(std::move(name)), jobs(jobs.size()), mean_error(0) {
  const auto count = static_cast<double>(jobs.size());
  const auto mean_and_p95 = [&](Time Waits::* which) {
    std::vector<double> values;
    values.reserve(jobs.size());
    double sum = 0;
    for (const JobId job : jobs) sum += values.emplace_back(seconds(history.waits_of(job).*which));
    return std::pair(sum / count, percentile(values, 95));
  };
  std::tie(recorded_mean, recorded_p95) = mean_and_p95(&Waits::recorded);
  std::tie(simulated_mean, simulated_p95) = mean_and_p95(&Waits::simulated);
  for (const JobId job : jobs) mean_error += seconds(history.waits_of(job).error()) / count;
}

History::History(const Scenario& scenario, const RunResult& result) : trace_(*scenario.trace), result_(result) {
  if (scenario.settings && is_recorded(scenario)) return;
  const bool by_name = has_only_default_queue(result);
  std::vector<JobId> compared;
  std::map<std::string, std::vector<JobId>> by_queue;
  std::map<int, std::vector<JobId>> by_size;
  for (JobId id = 0; id < trace_.jobs.size(); ++id) {
    const Job& job = trace_.jobs[id];
    if (job.recorded_start == kNever || job.warm_up) continue;
    if (result.jobs[id].start == kNever) {
      ++never_started_;
      continue;
    }
    compared.push_back(id);
    by_queue[by_name ? path_of_queue(trace_.names[job.queue]) : result.queues[result.jobs[id].queue].path].push_back(
        id);
    by_size[size_class(trace_, id)].push_back(id);
  }
  if (compared.empty()) return;
  all_.emplace_back("all", compared, *this);
  for (const auto& [queue, jobs] : by_queue) queues_.emplace_back(queue, jobs, *this);
  for (const auto& [size, jobs] : by_size) sizes_.emplace_back(name_of_size(size), jobs, *this);
  std::ranges::stable_sort(queues_, std::greater(), &Group::jobs);
  find_misses(std::move(compared));
}

History::Waits History::waits_of(JobId job) const {
  const Job& logged = trace_.jobs[job];
  return {job, std::max<Time>(logged.recorded_start - logged.submit, 0), result_.jobs[job].start - logged.submit};
}

void History::find_misses(std::vector<JobId> jobs) {
  const auto worst = jobs.begin() + static_cast<std::ptrdiff_t>(std::min(kMostMisses, jobs.size()));
  std::ranges::partial_sort(jobs, worst, {}, [&](JobId job) { return std::pair(-waits_of(job).error(), job); });
  for (const JobId job : std::span(jobs.begin(), worst)) {
    if (waits_of(job).error() > 0) misses_.push_back(waits_of(job));
  }
}

std::string History::text() const {
  if (empty()) return "";
  std::vector<std::vector<std::string>> rows{
      {"Simulated and recorded waits", "jobs", "mean", "recorded", "p95", "recorded", "mean error"}};
  const auto add = [&](const std::vector<Group>& groups, std::size_t most) {
    for (const Group& group : std::span(groups).first(std::min(most, groups.size()))) {
      rows.push_back({printable(group.name), with_commas(group.jobs), duration(group.simulated_mean),
                      duration(group.recorded_mean), duration(group.simulated_p95), duration(group.recorded_p95),
                      duration(group.mean_error)});
    }
  };
  add(all_, 1);
  if (queues_.size() > 1) add(queues_, kMostQueuesShown);
  if (sizes_.size() > 1) add(sizes_, sizes_.size());
  std::string text = "\n" + text_table(rows) + "A job's error is the gap between its simulated and recorded wait.\n";
  if (!misses_.empty()) text += "The largest errors:\n";
  for (const Waits& job : misses_) {
    text += fmt::format("  {} waits {} in this run, and really waited {}\n", printable(trace_.id_of(job.job)),
                        format_duration(job.simulated), format_duration(job.recorded));
  }
  if (never_started_ > 0)
    text += fmt::format("Left out: {} that really started, but not in this run.\n", counted(never_started_, "job"));
  return text;
}

void History::write(JsonWriter& out) const {
  const auto write_figures = [&](const Group& group) {
    out.key("jobs").number(group.jobs, 0);
    out.key("simulated.mean").number(group.simulated_mean, 3);
    out.key("recorded.mean").number(group.recorded_mean, 3);
    out.key("simulated.p95").number(group.simulated_p95, 3);
    out.key("recorded.p95").number(group.recorded_p95, 3);
    out.key("miss.mean").number(group.mean_error, 3);
  };
  const auto write_groups = [&](const std::vector<Group>& groups) {
    for (const Group& group : groups) out.key(out.filtered(group.name)).object([&] { write_figures(group); });
  };
  const auto write_miss = [&](const Waits& job) {
    out.key("job").text(trace_.id_of(job.job));
    out.key("simulated").number(seconds(job.simulated), 3);
    out.key("recorded").number(seconds(job.recorded), 3);
  };
  write_groups(all_);
  out.key("never_started").number(never_started_, 0);
  out.key("queues").object([&] { write_groups(queues_); });
  out.key("sizes").object([&] { write_groups(sizes_); });
  out.key("worst").array([&] {
    for (const Waits& job : misses_) out.object([&] { write_miss(job); });
  });
}

}  // namespace headroom

// The part of TraceBuilder that makes one job of those that several files tell of.

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>
#include <utility>

#include "models/readers/builders/trace_builder.h"

namespace headroom {
namespace {

/// A client's clock and its scheduler's differ by less than this.
constexpr Time kClockSlack = kHour;

bool ends_before(const Job& a, const Job& b) {
  return a.recorded_end != kNever && a.recorded_end + kClockSlack < b.submit;
}

/// A log of containers may know no more than the totals of some of its jobs.
Detail detail_of(const Job& job, const JobSource& source) {
  return job.from_totals && source.detail >= Detail::kContainers ? Detail::kTotals : source.detail;
}

/// Copies the entries of `slice` from `from` to the end of `to`.
template <typename Item>
void move_slice(Slice& slice, const std::vector<Item>& from, std::vector<Item>& to) {
  const auto first = from.begin() + std::exchange(slice.first, to.size());
  to.insert(to.end(), first, first + slice.count);
}

}  // namespace

std::vector<TraceBuilder::Merge> TraceBuilder::merge_files() {
  const std::vector<std::vector<JobId>> groups = namesakes();
  if (groups.empty()) return {};
  placed_.resize(trace_.jobs.size());
  std::vector<double> work(trace_.jobs.size());
  for (const Stage& stage : trace_.stages) {
    work[stage.job] += static_cast<double>(stage.duration) * stage.tasks + static_cast<double>(stage.own_time());
  }
  // A record of a job that was still running tells less than any of the whole job.
  const auto knowledge = [&](JobId job) {
    const Job& record = trace_.jobs[job];
    return std::tuple(record.recorded_end != kNever, detail_of(record, source_of(job).kind), work[job]);
  };
  std::vector<Merge> merges;
  std::vector<bool> gone(trace_.jobs.size());
  for (std::vector<JobId> jobs : groups) {
    std::ranges::stable_sort(jobs, std::greater(), knowledge);
    for (const JobId job : jobs | std::views::drop(1)) {
      gone[job] = true;
      merges.push_back(
          {static_cast<std::size_t>(&source_of(job) - sources_.data()), source_of(job).log, source_of(jobs[0]).log});
    }
    merge_master_times(jobs);
    merge_facts(jobs);
  }
  remove_jobs(gone);
  return merges;
}

/// The groups of jobs that have one identity, each in file order.
std::vector<std::vector<JobId>> TraceBuilder::namesakes() const {
  if (sources_.size() < 2) return {};
  NameIndex index;
  std::vector<std::pair<std::string_view, JobId>> firsts;  // By number in the index.
  std::deque<std::string> other_names;
  std::map<JobId, std::vector<JobId>> by_first;
  for (JobId job = 0; job < trace_.jobs.size(); ++job) {
    std::string_view name = trace_.id_of(job);
    if (const auto identity = source_of(job).kind.identity) {
      if (std::string other = identity(name); other != name) name = other_names.emplace_back(std::move(other));
    }
    const std::uint32_t number = index.number(name, [&](std::uint32_t known) { return firsts[known].first; });
    if (number == firsts.size()) {
      firsts.emplace_back(name, job);
      continue;
    }
    const JobId first = firsts[number].second;
    std::vector<JobId>& group = by_first.try_emplace(first, 1, first).first->second;
    check_same_job(group.back(), job);
    group.push_back(job);
  }
  std::vector<std::vector<JobId>> groups;
  groups.reserve(by_first.size());
  for (auto& [first, group] : by_first) groups.push_back(std::move(group));
  return groups;
}

/// Traces that were edited or made up may give one name to different jobs.
void TraceBuilder::check_same_job(JobId earlier, JobId later) const {
  const Job& a = trace_.jobs[earlier];
  const Job& b = trace_.jobs[later];
  const Detail detail = source_of(earlier).kind.detail;
  const Detail other_detail = source_of(later).kind.detail;
  const bool may_merge = detail != Detail::kNotMerged && other_detail != Detail::kNotMerged;
  // MapReduce's history has one submit time for a job, whatever its form.
  const bool one_history = detail == Detail::kTasks && other_detail == Detail::kTasks;
  const bool same_time = one_history ? a.submit == b.submit : !ends_before(a, b) && !ends_before(b, a);
  if (may_merge && same_time) return;
  const std::string_view system = source_of(earlier).kind.consecutive_logs_of;
  if (!system.empty() && system == source_of(later).kind.consecutive_logs_of) {
    refuse(b.stages.first, fmt::format("is also at {}; logs of {} may overlap if you name them one after the other, "
                                       "with the same options and placement",
                                       origin_of(a.stages.first).text(), system));
  }
  const std::string_view name = trace_.id_of(a);
  refuse(b.stages.first, fmt::format("is also at {}{}{}; jobs in different traces need different names",
                                     origin_of(a.stages.first).text(),
                                     name == trace_.id_of(b) ? "" : fmt::format(", as '{:.80}'", name),
                                     may_merge ? ", but at another time (is --timezone right?)" : ""));
}

/// A job's own history misses the time for which its master's container was held before and after its program ran.
void TraceBuilder::merge_master_times(const std::vector<JobId>& jobs) {
  const auto master_with_tasks = [&](JobId job) -> StageId {
    const auto own = trace_.own_stages(trace_.jobs[job]);
    const auto master = std::ranges::find(own, StageKind::kMaster, &Stage::kind);
    return master != own.end() && own.size() > 1 ? master - trace_.stages.begin() : kNone;
  };
  const auto logged = std::ranges::find_if(jobs, [&](JobId job) {
    const Job& record = trace_.jobs[job];
    return detail_of(record, source_of(job).kind) == Detail::kAllocations && record.recorded_start != kNever &&
           record.recorded_end != kNever && master_with_tasks(job) != kNone;
  });
  const StageId kept = master_with_tasks(jobs[0]);
  if (logged == jobs.end() || kept == kNone) return;
  const Stage& from_log = trace_.stages[master_with_tasks(*logged)];
  trace_.stages.change(kept, [&](Stage& master) {
    master.startup = from_log.startup;
    master.shutdown = from_log.shutdown;
  });
}

/// The first of the jobs keeps its name and its stages. It takes each other fact from the first source that has it.
void TraceBuilder::merge_facts(std::vector<JobId> jobs) {
  const JobId kept = jobs[0];
  std::ranges::stable_partition(jobs, [&](JobId job) { return source_of(job).kind.from_scheduler; });
  Job merged = trace_.jobs[kept];
  const auto take = [&](auto Job::* fact, const auto& unset) {
    const auto known = std::ranges::find_if(jobs, [&](JobId job) { return trace_.jobs[job].*fact != unset; });
    if (known != jobs.end()) merged.*fact = trace_.jobs[*known].*fact;
  };
  for (const auto name : {&Job::user, &Job::queue, &Job::name, &Job::project}) take(name, NameId{0});
  for (const auto time : {&Job::submit, &Job::recorded_start, &Job::recorded_end}) take(time, kNever);
  take(&Job::priority, std::nullopt);
  take(&Job::options, std::uint32_t{0});
  // The times may be of different clocks.
  merged.recorded_start = std::max(merged.recorded_start, merged.submit);
  merged.recorded_end =
      std::max(merged.recorded_end, merged.recorded_start == kNever ? merged.submit : merged.recorded_start);
  placed_[kept] = std::ranges::any_of(jobs, [&](JobId job) { return was_placed(job); }) &&
                  std::ranges::none_of(jobs, [&](JobId job) { return source_of(job).by_rules; });
  trace_.jobs.set(kept, merged);
}

void TraceBuilder::remove_jobs(const std::vector<bool>& gone) {
  std::vector<JobId> places{0};  // Of each job, or of the next that stays.
  for (const bool goes : gone) places.push_back(places.back() + (goes ? 0 : 1));
  std::vector<Time> durations;
  std::vector<StageId> dependencies;
  PackedRows<Stage> stages;
  std::vector<StageId> first_stages(gone.size(), kNone);
  for (StageId id = 0; id < trace_.stages.size(); ++id) {
    Stage stage = trace_.stages[id];
    if (gone[stage.job]) continue;
    if (first_stages[stage.job] == kNone) first_stages[stage.job] = stages.size();
    stage.job = places[stage.job];
    if (stage.durations.count > 0) move_slice(stage.durations, trace_.durations, durations);
    move_slice(stage.after, trace_.dependencies, dependencies);
    lines_[stages.size()] = lines_[id];
    stages.push_back(stage);
  }
  PackedRows<Job> jobs;
  for (JobId id = 0; id < gone.size(); ++id) {
    if (gone[id]) continue;
    Job job = trace_.jobs[id];
    job.stages.first = first_stages[id];
    jobs.push_back(job);
    placed_[places[id]] = placed_[id];
  }
  for (Source& source : sources_) source.first_job = places[source.first_job];
  placed_.resize(jobs.size());
  lines_.resize(stages.size());
  trace_.jobs = std::move(jobs);
  trace_.stages = std::move(stages);
  trace_.durations = std::move(durations);
  trace_.dependencies = std::move(dependencies);
}

}  // namespace headroom

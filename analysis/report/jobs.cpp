// Every job, a column for each of its figures. Times are in milliseconds, and one that never came is -1.

#include <algorithm>
#include <map>

#include "analysis/report/evidence.h"
#include "analysis/why/causes.h"

namespace headroom::report {
namespace {

/// An id is mostly like the one before it, so it is written as the number of characters that they share, and the rest.
void write_ids(JsonWriter& out, const Trace& trace) {
  std::vector<std::size_t> shared;
  std::string last;
  out.key("id_rest").each(trace.jobs, [&](const Job& job) {
    std::string id = out.filtered(trace.id_of(job));
    const auto is_alike = [](char one, char other) { return one == other && static_cast<unsigned char>(one) < 128; };
    shared.push_back(std::ranges::mismatch(id, last, is_alike).in1 - id.begin());
    out.word(std::string_view(id).substr(shared.back()));
    last = std::move(id);
  });
  out.key("id_shared").integers(shared, std::identity());
}

void write_job_names(JsonWriter& out, const Trace& trace) {
  for (const auto& [key, field] : {std::pair{"user", &Job::user}, {"name", &Job::name}, {"project", &Job::project}}) {
    std::vector<NameId> column;
    column.reserve(trace.jobs.size());
    for (const Job& job : trace.jobs) column.push_back(job.*field);
    write_names(out.key(key), trace, column);
  }
}

/// Each part has what is left of its job's delay after it, which is 0 for the last.
void write_parts_of_delay(JsonWriter& out, const Evidence& run) {
  const RunResult& result = run.file.result();
  const DelaySplit::Totals no_totals;
  std::map<std::pair<QueueId, Cause>, std::size_t> positions;
  out.key("causes").objects(run.delays ? run.delays->totals() : no_totals, [&](const auto& total) {
    positions.emplace(total.first, positions.size());
    const MainCause cause{total.first.first, total.first.second.kind, total.second};
    out.key("kind").integer(static_cast<std::int64_t>(cause.kind));
    out.key("phrase").word(words_for(cause.kind).phrase);
    out.key("details").texts(cause.details(run.scenario(), result));
    out.key("settings").texts(cause.settings());
  });
  std::vector<DelaySplit::Part> parts = run.delays ? run.delays->parts() : std::vector<DelaySplit::Part>();
  std::ranges::stable_sort(parts, {}, &DelaySplit::Part::job);
  JobId job = kNone;
  Time left = 0;
  write_gaps(out.key("job"), parts, &DelaySplit::Part::job);
  out.key("cause").integers(
      parts, [&](const DelaySplit::Part& part) { return positions.at({result.jobs[part.job].queue, part.cause}); });
  out.key("left").integers(parts, [&](const DelaySplit::Part& part) {
    if (std::exchange(job, part.job) != part.job) {
      const Time delay = delay_of(run.scenario().trace->jobs[job].submit, result.jobs[job]);
      left = delay == kNever ? 0 : delay;
    }
    return left -= part.time;
  });
}

}  // namespace

void write_jobs(JsonWriter& out, const Evidence& run) {
  const Trace& trace = *run.scenario().trace;
  const RunResult& result = run.file.result();
  const auto column = [&](std::string_view name, const auto& of) {
    out.key(name).integers(std::views::iota(std::size_t{0}, trace.jobs.size()),
                           [&](std::size_t id) { return of(trace.jobs[id], result.jobs[id]); });
  };
  write_ids(out, trace);
  write_job_names(out, trace);
  write_gaps(out.key("submit"), trace.jobs, &Job::submit);
  out.key("queue").integers(run.queues.of_job, id_or_none);
  out.key("state").integers(result.jobs, &JobResult::state);
  out.key("reason").integers(result.jobs, &JobResult::reason);
  out.key("reasons").texts(result.reasons);
  out.key("warm_up").integers(trace.jobs, &Job::warm_up);
  out.key("from_totals").integers(trace.jobs, &Job::from_totals);
  out.key("preempted").integers(result.jobs, &JobResult::preempted_tasks);
  out.key("lost_work").each(result.jobs, [&](const JobResult& ran) {
    ran.lost_work == 0 ? out.integer(0) : out.figure(ran.lost_work);
  });
  column("wait", [](const Job& job, const JobResult& ran) { return time_between(job.submit, ran.start); });
  column("length", [](const Job& job, const JobResult& ran) {
    return has_failed(ran) ? -1 : ran.end - (ran.start == kNever ? job.submit : ran.start);
  });
  column("delay_after_start", [](const Job& job, const JobResult& ran) {
    return ran.state == JobState::kFinished ? delay_of(job.submit, ran) - (ran.start - job.submit) : 0;
  });
  column("recorded_wait",
         [](const Job& job, const JobResult& /*ran*/) { return time_between(job.submit, job.recorded_start); });
  out.key("parts").object([&] { write_parts_of_delay(out, run); });
}

}  // namespace headroom::report

#include "models/readers/builders/batch_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/text/either.h"
#include "models/values/limits.h"

namespace headroom {
namespace {

bool parse_is_eligible(const std::string& text) { return parse_either(text, "eligible", "submit") == "eligible"; }

/// What tells one run of a job from another.
Time start_or_stand_in(const BatchRun& run) {
  if (run.ending == RunEnding::kPending) return run.job.submit - 1;  // It may start in the second of its submission.
  return run.ending == RunEnding::kWithdrawn ? run.job.cancelled : run.job.recorded_start;
}

/// A requeue submits a job anew once its nodes are clean. Much later, the number is that of another job.
bool is_requeue(Time start, Time end, Time next_submit) { return next_submit >= start && next_submit <= end + kHour; }

}  // namespace

BatchLog::BatchLog(TraceContext& context)
    : context_(context), arrives_when_eligible_(context.options.take("arrival", parse_is_eligible).value_or(true)) {}

/// Remembers the run, if it is not.
bool BatchLog::is_repeated(std::uint32_t job, const BatchRun& run) {
  const Time start = start_or_stand_in(run);
  const Runs& runs = runs_[job];
  if (run.ending == RunEnding::kPending && run.job.submit <= runs.latest.submit) return true;
  // One export may name the cluster where another does not.
  const auto may_be_its = [&](std::size_t cluster) {
    return cluster == run.cluster || cluster == 0 || run.cluster == 0;
  };
  const bool repeated =
      (runs.first_start == start && may_be_its(runs.first_cluster)) ||
      std::any_of(later_runs_.lower_bound({job, start, 0}), later_runs_.lower_bound({job, start + 1, 0}),
                  [&](const auto& other) { return may_be_its(std::get<2>(other)); });
  if (!repeated) later_runs_.emplace(job, start, run.cluster);
  return repeated;
}

/// Whether a later export tells more of a run that had not ended.
bool BatchLog::completes(const Latest& latest, const BatchRun& run) const {
  if (latest.ending == RunEnding::kPending) return run.job.submit == latest.submit;
  return latest.ending == RunEnding::kRunning && run.job.recorded_start == latest.start &&
         (run.ending != RunEnding::kRunning || run.run_time > context_.builder.stages()[latest.stage].duration);
}

void BatchLog::set_arrival(BatchRun& run, int line) {
  JobRecord& job = run.job;
  if (job.submit > job.recorded_start) {
    context_.import.guess("it started before it was submitted, so it arrives at its start", line);
    job.submit = job.recorded_start;
  }
  if (!arrives_when_eligible_ || run.eligible == kNever || run.eligible <= job.submit ||
      run.eligible > job.recorded_start)
    return;
  // The two times are stamped apart, so the clock may tick between them.
  constexpr Time kClockTicks = 2 * kSecond;
  if (run.eligible - job.submit > kClockTicks) {
    context_.import.guess("it was held or deferred, so it arrives when it became eligible", line);
    job.held = run.eligible - job.submit;
  }
  job.submit = run.eligible;
}

/// Rounds down, or a job that took all of a host would no longer fit on it.
void BatchLog::ask(Stage& stage, std::string_view resource, double amount, const Origin& origin) {
  if (amount <= 0) return;
  const auto [entry, is_new] = resources_.try_emplace(resource);
  if (is_new) entry->second = context_.resource(std::string(resource), origin);
  if (entry->second) stage.size[*entry->second] = std::max<std::int64_t>(static_cast<std::int64_t>(amount), 1);
}

StageId BatchLog::add(BatchRun& run, const Origin& origin) {
  const std::uint32_t job =
      job_index_.number(run.job.id, [&](std::uint32_t known) -> std::string_view { return runs_[known].job; });
  if (job == runs_.size()) {
    return add_job(runs_.emplace_back(Runs{std::string(run.job.id), start_or_stand_in(run), run.cluster}), run, origin);
  }
  Runs& runs = runs_[job];
  Latest& latest = runs.latest;
  const bool same_cluster = runs.first_cluster == run.cluster || runs.first_cluster == 0 || run.cluster == 0;
  const bool tells_more = same_cluster && completes(latest, run);
  if (is_repeated(job, run) || tells_more) {
    context_.import.drop("repeats an earlier record", origin.line);
    return tells_more ? continue_job(latest, run, origin) : kNone;
  }
  if (same_cluster && latest.ending == RunEnding::kPreempted && is_requeue(latest.start, latest.end, run.job.submit)) {
    ++context_.import.merged;
    latest.was_preempted = true;
    return continue_job(latest, run, origin);
  }
  const Job& made = context_.builder.job_of(latest.stage);
  if (same_cluster && run.ending == RunEnding::kPreempted &&
      is_requeue(run.job.recorded_start, run.job.recorded_end, made.submit - made.held)) {
    add_earlier_attempt(latest, run, origin.line);
    return kNone;
  }
  return add_job(runs, run, origin);
}

StageId BatchLog::add_job(Runs& runs, BatchRun& run, const Origin& origin) {
  Import& import = context_.import;
  if (++runs.count > 1) {
    import.guess("it was requeued or its number was used again, so it is a job of its own, named JOB@RUN", origin.line);
    run.job.id = made_id_ = fmt::format("{}@{}", run.job.id, runs.count);
  }
  if (run.run_time == 0 && run.job.recorded_end != kNever) import.guess(kRanNoTime, origin.line);
  runs.latest = {static_cast<StageId>(context_.builder.stages().size()),
                 run.ending,
                 false,
                 run.job.submit,
                 run.job.recorded_start,
                 run.job.recorded_end};
  set_arrival(run, origin.line);
  add_stages(run, origin);
  ++import.kept;
  return runs.latest.stage;
}

/// A job that was preempted keeps the arrival and the start of its first attempt.
StageId BatchLog::continue_job(Latest& latest, BatchRun& run, const Origin& origin) {
  latest = {latest.stage,           run.ending,          latest.was_preempted, run.job.submit,
            run.job.recorded_start, run.job.recorded_end};
  if (latest.was_preempted) {
    const Job& first = context_.builder.job_of(latest.stage);
    run.job.submit = first.submit;
    run.job.held = first.held;
    run.job.recorded_start = first.recorded_start;
  } else {
    set_arrival(run, origin.line);
  }
  add_stages(run, origin, latest.stage);
  return latest.stage;
}

/// As where the newer of two exports is named first.
void BatchLog::add_earlier_attempt(Latest& latest, BatchRun& run, int line) {
  ++context_.import.merged;
  latest.was_preempted = true;
  set_arrival(run, line);
  context_.builder.change_job_of(latest.stage, [&](Job& job) {
    job.submit = run.job.submit;
    job.held = run.job.held;
    job.recorded_start = run.job.recorded_start;
  });
}

/// What the job used is shared among its tasks in proportion to what they asked for.
void BatchLog::add_stages(const BatchRun& run, const Origin& origin, StageId in_place_of) {
  double cpu = 0;
  double memory = 0;
  for (const BatchGang& gang : run.gangs) {
    cpu += gang.cpu * gang.tasks;
    memory += gang.memory * gang.tasks;
  }
  const Time duration = std::llrint(static_cast<double>(run.run_time) * run.speed);
  for (const BatchGang& gang : run.gangs) {
    const std::string name = run.gangs.size() > 1 ? fmt::format("part{}", &gang - run.gangs.data() + 1) : "";
    StageRecord record{.name = name, .recorded_hosts = gang.hosts, .durations = std::span(&duration, 1)};
    Stage& stage = record.stage;
    stage.kind = StageKind::kGang;
    stage.tasks = gang.tasks;
    stage.tasks_per_host = gang.tasks > 1 ? std::min(gang.tasks_per_host, gang.tasks) : 0;
    stage.limit = run.limit > 0 && run.limit <= kMaxDuration ? run.limit : kNever;
    ask(stage, "cpu", gang.cpu, origin);
    ask(stage, "memory", gang.memory, origin);
    ask(stage, "gpu", gang.gpu, origin);
    if (run.peak_memory)
      stage.memory_used = std::llrint(*run.peak_memory * (memory > 0 ? gang.memory / memory : gang.cpu / cpu));
    if (run.cpu_time && run.run_time > 0) {
      const double busy = static_cast<double>(*run.cpu_time) / run.run_time * kCore / cpu;
      stage.cpu_used = std::llrint(std::min(busy, 1.0) * gang.cpu);
    }
    if (in_place_of != kNone) return context_.builder.replace(in_place_of, origin.line, run.job, record);
    context_.builder.add(origin.line, run.job, record);
  }
}

void check_limits(const BatchRun& run) {
  if (run.run_time < 0) throw InputError("it ends before it starts");
  if (static_cast<double>(run.run_time) * run.speed > kMaxDuration ||
      (run.job.recorded_end != kNever && run.job.recorded_end > kMaxTime)) {
    throw InputError("its run time is past the limit");
  }
  const auto is_too_large = [](const BatchGang& gang) {
    return std::max({gang.cpu, gang.memory, gang.gpu}) > kMaxAmount;
  };
  if (std::ranges::any_of(run.gangs, is_too_large) || run.peak_memory > kMaxAmount) {
    throw InputError("what it asks for or uses is past the limit");
  }
}

}  // namespace headroom

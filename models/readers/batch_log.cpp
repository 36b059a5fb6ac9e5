#include "models/readers/batch_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/either.h"
#include "models/limits.h"

namespace headroom {
namespace {

bool parse_is_eligible(const std::string& text) { return parse_either(text, "eligible", "submit") == "eligible"; }

}  // namespace

BatchLog::BatchLog(TraceContext& context)
    : context_(context), arrives_when_eligible_(context.options.take("arrival", parse_is_eligible).value_or(true)) {}

int BatchLog::number_run(const BatchRun& run) {
  const std::uint32_t job =
      job_index_.number(run.job.id, [&](std::uint32_t known) -> std::string_view { return runs_[known].job; });
  if (job == runs_.size()) runs_.push_back({std::string(run.job.id), run.identity});
  Runs& runs = runs_[job];
  const bool repeated =
      runs.count > 0 && (runs.first == run.identity || !later_runs_.emplace(job, run.identity).second);
  return repeated ? 0 : ++runs.count;
}

void BatchLog::set_arrival(BatchRun& run, int line) {
  JobRecord& job = run.job;
  if (job.submit > job.recorded_start) {
    context_.import.guess("it started before it was submitted, so it arrives at its start", line);
    job.submit = job.recorded_start;
  }
  if (!arrives_when_eligible_ || run.eligible <= job.submit || run.eligible > job.recorded_start) return;
  context_.import.guess("it was held or deferred, so it arrives when it became eligible", line);
  job.submit = run.eligible;
}

/// Rounds down, or a job that took all of a host would no longer fit on it.
void BatchLog::ask(Stage& stage, std::string_view resource, double amount, const LineReader& lines) {
  if (amount <= 0) return;
  const auto [entry, is_new] = resources_.try_emplace(resource);
  if (is_new) entry->second = context_.resource(std::string(resource), lines.origin());
  if (entry->second) stage.size[*entry->second] = std::max<std::int64_t>(static_cast<std::int64_t>(amount), 1);
}

bool BatchLog::add(BatchRun run, const LineReader& lines) {
  Import& import = context_.import;
  const int number = number_run(run);
  if (number == 0) {
    import.drop("repeats an earlier record", lines.line());
    return false;
  }
  std::string name;
  if (number > 1) {
    import.guess("it was requeued or its number was used again, so it is a job of its own, named JOB@RUN",
                 lines.line());
    run.job.id = name = fmt::format("{}@{}", run.job.id, number);
  }
  if (run.duration == 0) import.guess(kRanNoTime, lines.line());
  set_arrival(run, lines.line());

  StageRecord record{.durations = std::span(&run.duration, 1)};
  Stage& stage = record.stage;
  stage.kind = StageKind::kGang;
  stage.tasks = run.slots;
  stage.tasks_per_host = run.slots > 1 ? std::min(run.slots_per_host, run.slots) : 0;
  stage.limit = run.limit > 0 && run.limit <= kMaxDuration ? run.limit : kNever;
  ask(stage, "cpu", run.cpu, lines);
  ask(stage, "memory", run.memory, lines);
  ask(stage, "gpu", run.gpu, lines);
  stage.memory_used = run.memory_used;
  if (run.cpu_time && run.job.recorded_end > run.job.recorded_start) {
    const double busy =
        static_cast<double>(*run.cpu_time) / run.slots / (run.job.recorded_end - run.job.recorded_start);
    stage.cpu_used = std::llrint(std::min(busy * kCore, run.cpu));
  }
  context_.builder.add(lines.line(), run.job, record);
  ++import.kept;
  return true;
}

void check_limits(const BatchRun& run) {
  if (run.duration < 0) throw InputError("it ends before it starts");
  if (run.duration > kMaxDuration || run.job.recorded_end > kMaxTime) {
    throw InputError("its run time is past the limit");
  }
  if (std::max({run.cpu, run.memory, run.gpu}) > kMaxAmount || run.memory_used > kMaxAmount) {
    throw InputError("what it asks for or uses is past the limit");
  }
}

}  // namespace headroom

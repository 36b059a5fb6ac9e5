#include "models/readers/slurm/sacct_unended.h"

#include <algorithm>

#include "models/values/limits.h"

namespace headroom {

void UnendedJobs::add(StageId stage, const BatchRun& run, double memory, const Origin& origin) {
  if (run.ending == RunEnding::kEnded) {
    jobs_.erase(stage);
  } else {
    jobs_[stage] = {run.ending, ends_.size() - 1, run.job.recorded_start, run.run_time > 0, memory, origin.line};
  }
}

void UnendedJobs::finish() {
  Import& import = context_.import;
  PackedRows<Stage>& stages = context_.builder.stages();
  std::vector<StageId> never_eligible;
  for (const auto& [id, unended] : jobs_) {
    Stage stage = stages[id];
    const Time end = ends_[unended.file];
    if (unended.ending == RunEnding::kPreempted) {
      import.guess("its last attempt was preempted, so it runs only for as long as it had by then", unended.line);
      continue;
    }
    if (unended.ending == RunEnding::kRunning) {
      if (!unended.has_elapsed) stage.duration = std::clamp<Time>(end - unended.start, 1, kMaxDuration);
      stages.set(id, stage);
      import.guess("it was still running, so it runs for as long as it had by then", unended.line);
      continue;
    }
    if (unended.ending == RunEnding::kPending)
      context_.builder.change_job_of(id, [&](Job& job) { job.cancelled = end; });
    const Job job = context_.builder.job_of(id);
    if (job.cancelled < job.submit) {  // Its begin time had not come.
      never_eligible.push_back(id);
      import.drop("never eligible to start", unended.line);
      --import.kept;
      continue;
    }
    stage.duration =
        std::clamp<Time>(stage.limit != kNever ? stage.limit : job.cancelled - job.submit, 1, kMaxDuration);
    if (allots_memory_.value_or(true)) log_.ask(stage, "memory", unended.memory, {import.files.back()});
    stages.set(id, stage);
    import.guess(unended.ending == RunEnding::kPending
                     ? "it was still waiting, so it is cancelled where the export ends"
                     : "it was cancelled as it waited, so it holds its place until then",
                 unended.line);
  }
  context_.builder.remove_jobs_of(never_eligible);
}

}  // namespace headroom

// How a run that cannot finish is given up, and what it says of each job.

#include <fmt/core.h>

#include <algorithm>

#include "sim/engine.h"

namespace headroom {

void Engine::give_up(Time time) {
  move_clock(time);
  const Time lately = last_achieved_ + (now_ - last_achieved_) / 2;
  const bool churning = std::ranges::any_of(jobs_, [&](const JobProgress& job) { return job.last_preempted > lately; });
  for (JobId job = 0; job < jobs_.size(); ++job) {
    JobResult& result = result_.jobs[job];
    if (result.state != JobState::kStuck) continue;
    if (jobs_[job].last_preempted > lately) {
      result.reason =
          add_reason(fmt::format("endless preemption: its tasks in {} are always killed before they finish; {}",
                                 ledger_.path(result.queue), scheduler_->why_preemptable(result.queue)));
    } else {
      result.reason = add_reason((churning ? "amid endless preemption: " : "deadlock: ") + why_waiting(job));
    }
    // The scheduler is not told, so that the last step of the timelines shows the state it was stuck in.
    for (TaskId id = first_task_of(job); id != kNone; id = tasks_[id].in_job.after) {
      ended_.push_back(
          {tasks_[id].start, now_, job, tasks_[id].stage, tasks_[id].host, Outcome::kKilled, tasks_[id].count});
      result.lost_work += work_done(tasks_[id]);
    }
  }
  live_jobs_ = 0;
}

std::string Engine::why_waiting(JobId job) const {
  for (const StageId stage : trace_.stages_of(job)) {
    if (pending(stage) == 0) continue;
    const Explanation why = scheduler_->explain(stage);
    return why.setting.find('=') == std::string::npos ? why.figures : why.figures + "; " + why.setting;
  }
  return "its tasks started too late to finish before the run was given up";
}

}  // namespace headroom

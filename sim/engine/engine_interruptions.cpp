// How tasks are preempted, suspended and lost, how jobs are cancelled, and how a run that is stuck is given up.

#include <fmt/core.h>

#include "sim/engine/engine.h"

namespace headroom {

void Engine::fail(TaskId task, Outcome outcome) {
  result_.jobs[tasks_[task].job].lost_work += work_done(task);
  if (is_gang(task)) {
    progress_.fail_in_gang(tasks_[task].stage, tasks_[task].count);
  } else {
    progress_.fail(tasks_[task].stage, tasks_[task].index);
  }
  interrupted_.push_back(tasks_[task].stage);
  end(task, outcome);
}

/// Its host has gone down.
void Engine::lose(TaskId task) {
  const Task lost = tasks_[task];
  prompt(lost.job);
  if (task != jobs_[lost.job].master) stuck_->lost(lost.job, now_);
  each_with(task, [&](TaskId part) { fail(part, tasks_[part].host == lost.host ? Outcome::kLost : Outcome::kKilled); });
}

/// In core-seconds. Where the hosts declare no cores, a task counts as one.
double Engine::work_done(TaskId id) const {
  const Task& task = tasks_[id];
  const double cores = has_cores_ ? static_cast<double>(trace_.stages[task.stage].size[kCpu]) / 1000 : 1;
  return cores * task.count * static_cast<double>(suspensions_.time_run(id, task, now_)) / kSecond;
}

void Engine::record(TaskId id, PreemptionRule rule, PreemptionAction action) {
  const Task& task = tasks_[id];
  const double lost = action == PreemptionAction::kKilled ? work_done(id) : 0;
  const QueueId queue = result_.jobs[task.job].queue;
  const PreemptionRecord record{now_, task.start, task.job, task.stage, task.host, queue, rule, action, lost};
  recorder_.preemption(record);
  tell(&Observer::preempted, record);
}

void Engine::warn(TaskId task, PreemptionRule rule) { record(task, rule, PreemptionAction::kWarned); }

void Engine::preempt(TaskId task, PreemptionRule rule) {
  const JobId job = tasks_[task].job;
  stuck_->preempted(job, now_);
  prompt(job);
  each_with(task, [&](TaskId victim) {
    record(victim, rule, PreemptionAction::kKilled);
    result_.jobs[job].preempted_tasks += tasks_[victim].count;
    fail(victim, Outcome::kPreempted);
  });
}

void Engine::cancel(JobId job, const std::string& reason) {
  if (result_.jobs[job].state != JobState::kStuck) return;
  if (jobs_[job].begun) kill_tasks(job);
  withdraw_requests(job);
  drop_timers(job);
  set_reason(job, reason);
  end_job(job, JobState::kCancelled);
}

void Engine::cancel_withdrawn_jobs() {
  while (!withdrawals_.empty() && withdrawals_.begin()->first <= now_)
    cancel(withdrawals_.begin()->second, "by then the trace has it withdrawn, or ends with it still waiting");
}

void Engine::suspend(TaskId task, PreemptionRule rule) {
  track_jobs();  // While tickets still tell the order of starts.
  const bool was_running = !is_suspended(task);
  each_with(task, [&](TaskId part) {
    if (const auto ended = suspensions_.begin(part, tasks_[part], rule == PreemptionRule::kQueuePriority, now_))
      record(*ended);
    if (!was_running) return;
    record(part, rule, PreemptionAction::kSuspended);
    tasks_[part].ticket = new_ticket();
    tell(&Observer::paused, tasks_[part], true);
  });
  if (!was_running) return;
  ++times_suspended_;
  stuck_->disturbed(now_);
}

void Engine::resume(TaskId task) {
  if (!is_suspended(task)) return;
  stuck_->disturbed(now_);
  each_with(task, [&](TaskId part) {
    if (!is_suspended(part)) return;
    Task& own = tasks_[part];
    const Time left = time_left(part);
    end_suspension(part);
    if (own.due == kNever) return;
    own.due = now_ + std::max<Time>(left, 1);
    own.ticket = new_ticket();
    calendar_.add({own.due, part, own.ticket});
  });
}

void Engine::record(const SuspensionRecord& suspension) {
  recorder_.suspension(suspension);
  if (biller_) biller_->add(suspension);
}

void Engine::end_suspension(TaskId id) {
  record(suspensions_.end(id, tasks_[id], now_));
  tell(&Observer::paused, tasks_[id], false);
}

void Engine::note_interruptions() {
  if (times_suspended_ > 0)
    note(fmt::format("Work was suspended {} time{}; the suspensions table says when and for how long.",
                     times_suspended_, times_suspended_ == 1 ? "" : "s"));
  if (cut_tasks_ == 0) return;
  note(fmt::format("{} killed at a run limit and not tried again; such a job counts as finished.",
                   cut_tasks_ == 1 ? "1 task was" : fmt::format("{} tasks were", cut_tasks_)));
}

/// Neither the tasks nor the scheduler change, so that the last step of the timelines shows the state it was stuck in.
void Engine::give_up(Time time) {
  move_clock(time);
  track_jobs();
  for (JobId job = 0; job < trace_.jobs.size(); ++job) {
    if (result_.jobs[job].state != JobState::kStuck) continue;
    stuck_jobs_.push_back(job);
    for (TaskId id = first_task_of(job); id != kNone; id = tasks_[id].in_job.after) {
      record_end(tasks_[id], Outcome::kKilled);
      result_.jobs[job].lost_work += work_done(id);
      if (is_suspended(id)) record(suspensions_.so_far(id, tasks_[id], now_));
    }
  }
  live_jobs_ = 0;
}

Refusal Engine::why_stuck(JobId job) const {
  const QueueId queue = result_.jobs[job].queue;
  if (stuck_->keeps_being_preempted(job, now_))
    return {.reason = Reason::kEndlessPreemption, .queue = queue, .settings = scheduler_->why_preemptable(queue)};
  for (TaskId task = first_task_of(job); task != kNone; task = tasks_[task].in_job.after) {
    if (is_suspended(task)) return {.reason = Reason::kNeverResumed, .host = tasks_[task].host};
  }
  if (stuck_->keeps_being_lost(job, now_)) return {Reason::kEndlessFailures};
  for (const StageId stage : trace_.stages_of(job)) {
    if (pending(stage) > 0) return scheduler_->refusal(stage);
  }
  return {Reason::kStartedTooLate, trace_.jobs[job].stages.first};
}

}  // namespace headroom

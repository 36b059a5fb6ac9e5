#include "sim/engine/engine.h"

#include <algorithm>
#include <utility>

#include "models/values/stage_graph.h"

namespace headroom {
namespace {

constexpr std::size_t kInstantsBetweenAsking = 256;
constexpr std::size_t kRecordsAtOnce = 256;
constexpr std::size_t kSlotsAtFirst = 1 << 17;
constexpr std::ptrdiff_t kFetchedAhead = 32;

/// The first submission that counts.
Time end_of_warm_up(const Trace& trace) {
  const auto first = std::ranges::find(trace.jobs, false, &Job::warm_up);
  return first == trace.jobs.end() ? 0 : (*first).submit;
}

}  // namespace

Engine::Engine(const Scenario& scenario, Recorder& recorder, std::span<Observer* const> observers)
    : scenario_(scenario),
      trace_(*scenario.trace),
      cluster_(scenario.cluster),
      recorder_(recorder),
      observers_(observers),
      result_{.begin = end_of_warm_up(trace_)},
      ledger_(cluster_, recorder, result_.begin),
      progress_(trace_),
      fleet_(scenario, result_.begin),
      run_limits_(trace_, fleet_),
      jobs_(trace_.jobs.size()),
      ended_(kRecordsAtOnce) {
  result_.jobs.resize(trace_.jobs.size());
  result_.size_of_stage.resize(trace_.stages.size());
  has_cores_ = std::ranges::any_of(cluster_.hosts, [](const Host& host) { return host.size[kCpu] > 0; });
  if (fleet_.changes.any()) track_hosts();
  std::size_t tasks = 0;
  bool has_own_times = false;
  for (const Stage& stage : trace_.stages) {
    tasks += stage.tasks;
    tracks_jobs_ |= stage.kind == StageKind::kGang;
    has_own_times |= stage.own_time() > 0;
  }
  tracks_jobs_ |= !observers.empty();
  tasks_.reserve(std::min(tasks, kSlotsAtFirst));
  if (has_own_times) timer_ends_.assign(trace_.stages.size(), kNever);
  set_ideal_times();
}

void Engine::set_ideal_times() {
  const bool scales_whole = timer_ends_.empty() || fleet_.fastest() == 1;
  const std::vector<Time> paths = scales_whole ? std::vector<Time>() : critical_paths(trace_, fleet_.fastest());
  for (JobId job = 0; job < trace_.jobs.size(); ++job) {
    result_.jobs[job].ideal = scales_whole ? fleet_.at_best(trace_.jobs[job].critical_path) : paths[job];
  }
}

// The clock.

void Engine::run(Scheduler& scheduler, Time until, const std::function<bool(const Engine&)>& stops_early) {
  scheduler_ = &scheduler;
  if (Biller::is_needed(cluster_, result_)) biller_.emplace(scenario_, result_);
  stuck_.emplace(trace_, fleet_, scheduler.patience());
  tell(&Observer::attend, *this, scheduler);
  Time next = kNever;
  for (std::size_t instant = 1; live_jobs_ > 0 || next_job_ < trace_.jobs.size(); ++instant, next = kNever) {
    const Time too_late = time_to_give_up();
    next = next_instant(too_late);
    result_.stopped = next > until || (instant % kInstantsBetweenAsking == 0 && stops_early && stops_early(*this));
    if (result_.stopped) break;
    next == too_late ? give_up(too_late - 1) : step_to(next);
  }
  tell(&Observer::stands_until, next);
  record_tasks();
  if (result_.stopped) return;
  note_interruptions();
  result_.end = now_;
  result_.queues = ledger_.close(scheduler);
  if (biller_) biller_->bill_queues(result_.queues);
  result_.host_up_time = fleet_.up_times(now_);
}

Time Engine::time_to_give_up() const {
  const bool more_to_come = next_job_ < trace_.jobs.size() || fleet_.changes.next_planned() != kNever ||
                            thinking_ > 0 || !withdrawals_.empty();
  return more_to_come ? kNever : std::max(stuck_->last_chance(suspensions_.any()), now_) + 1;
}

Time Engine::next_instant(Time too_late) {
  const Time arrival = next_arrival();
  if (live_jobs_ == 0) return std::min(arrival, scheduler_->next_idle_wake());
  const Time horizon = std::min({arrival, calendar_.next(), timers_.empty() ? kNever : timers_.begin()->time,
                                 withdrawals_.empty() ? kNever : withdrawals_.begin()->first, too_late});
  return std::min(horizon, scheduler_->next_wake(horizon));
}

/// The next submission or host change.
Time Engine::next_arrival() const {
  return std::min(next_job_ < trace_.jobs.size() ? trace_.jobs[next_job_].submit : kNever, fleet_.changes.next());
}

void Engine::move_clock(Time time) {
  tell(&Observer::stands_until, time);
  ledger_.advance(time, *scheduler_);
  now_ = time;
  scheduler_->begin_instant();
}

void Engine::step_to(Time time) {
  move_clock(time);
  forget_ended_jobs();
  while (calendar_.next() <= now_) finish_tasks();  // Earlier entries are those of killed tasks.
  end_timers();
  while (fleet_.changes.next() == now_) change_hosts();
  while (next_job_ < trace_.jobs.size() && trace_.jobs[next_job_].submit == now_) submit(next_job_++);
  if (!withdrawals_.empty()) cancel_withdrawn_jobs();
  scheduler_->schedule();
}

void Engine::forget_ended_jobs() {
  for (const JobId job : ended_jobs_) {
    progress_.remove(job);
    jobs_.remove(job);
  }
  ended_jobs_.clear();
}

void Engine::finish_tasks() {
  calendar_.take(due_);
  // Running tasks outgrow the cache. These were fetched an instant ago, so now it is the turn of their neighbours.
  for (const TaskEnd& entry : due_ | std::views::take(tracks_jobs_ ? due_.size() : 0)) {
    const TaskLinks links = tasks_[entry.task].in_job;
    for (const TaskId other : {links.before, links.after})
      __builtin_prefetch(&tasks_[other == kNone ? 0 : other].in_job);
  }
  for (const TaskEnd& entry : calendar_.coming() | std::views::take(kFetchedAhead))
    __builtin_prefetch(&tasks_[entry.task]);
  for (const TaskEnd& entry : due_) {
    if (tasks_[entry.task].ticket == entry.ticket) finish(entry.task);
  }
}

void Engine::change_hosts() {
  if (fleet_.changes.next_planned() == now_) stuck_->progressed(now_);
  for (const HostChange& change : fleet_.changes.take()) {
    if (change.status != fleet_.status(change.host)) change_host(change);
  }
}

void Engine::change_host(const HostChange& change) {
  const bool down = change.status == HostStatus::kDown;
  const HostStatus from = fleet_.change(change);
  if (from == HostStatus::kDown) stuck_->disturbed(now_);
  recorder_.host_changed(change);
  tell(&Observer::host_changed, change.host, from, change.status);
  while (down && first_task_on(change.host) != kNone) lose(first_task_on(change.host));
  scheduler_->host_changed(change.host, from, change.status);
  let_jobs_react();
}

// Jobs.

void Engine::submit(JobId job) {
  stuck_->progressed(now_);
  const Acceptance acceptance = scheduler_->submit(job);
  if (!acceptance.rejection.empty()) return reject(job, acceptance);
  result_.jobs[job].queue = acceptance.queue;
  if (trace_.jobs[job].cancelled != kNever) withdrawals_.emplace(withdrawal_time(job), job);
  ++live_jobs_;
  jobs_.add(job);
  progress_.add(job);
  for (const StageId stage : trace_.stages_of(job)) {
    if (trace_.stages[stage].kind == StageKind::kMaster) {
      jobs_[job].master_stage = stage;
    } else {
      ++jobs_[job].stages_left;
    }
  }
  begin_attempt(job);
  tell(&Observer::accepted, job);
}

/// Owners withdraw jobs that can never run. Such a job did not run in history either, so no policy is blamed for it.
void Engine::reject(JobId job, const Acceptance& acceptance) {
  const bool withdrawn = trace_.jobs[job].cancelled != kNever && trace_.jobs[job].recorded_start == kNever;
  JobResult& result = result_.jobs[job];
  result.state = withdrawn ? JobState::kCancelled : JobState::kRejected;
  result.intended_queue = acceptance.queue;
  if (withdrawn) result.end = now_;
  set_reason(job, (withdrawn ? "it never ran in the trace, and cannot run here: " : "") + acceptance.rejection);
}

template <typename Stages>
void Engine::ask_for(JobId job, const Stages& stages) {
  asked_.clear();
  for (const StageId stage : stages) {
    const std::int32_t before = pending(stage);
    if (!progress_.ask(stage)) continue;
    asked_.push_back(stage);
    tell(&Observer::asked, stage, pending(stage) - before);
  }
  if (!asked_.empty()) scheduler_->ask(job, asked_);
}

void Engine::begin_attempt(JobId job) {
  scheduler_->begin_attempt(job);
  jobs_[job].released = false;
  if (jobs_[job].master_stage == kNone) {
    release_stages(job);
  } else {
    ask_for(job, std::array{jobs_[job].master_stage});
  }
}

void Engine::prompt(JobId job) {
  if (!std::exchange(jobs_[job].reacting, true)) reacting_.push_back(job);
}

void Engine::react_all() {
  std::ranges::sort(reacting_);
  const auto by_job = [&](StageId stage) { return trace_.stages[stage].job; };
  std::vector<StageId> interrupted = std::exchange(interrupted_, {});
  std::ranges::sort(interrupted, {}, [&](StageId stage) { return std::pair(by_job(stage), stage); });
  for (const JobId job : reacting_) {
    if (result_.jobs[job].state == JobState::kCancelled) continue;  // Its progress may be forgotten already.
    jobs_[job].reacting = false;
    if (jobs_[job].master_stage == kNone || jobs_[job].master != kNone) {
      if (may_ask(job) && jobs_[job].released) ask_for(job, std::ranges::equal_range(interrupted, job, {}, by_job));
      if (may_ask(job) && !jobs_[job].released) release_stages(job);
      continue;
    }
    kill_tasks(job);
    withdraw_requests(job);
    scheduler_->end_attempt(job);
    begin_attempt(job);
  }
  reacting_.clear();
}

void Engine::withdraw_requests(JobId job) {
  for (const StageId stage : trace_.stages_of(job)) {
    tell(&Observer::asked, stage, -pending(stage));
    progress_.withdraw(stage);
  }
}

void Engine::track_jobs() {
  if (std::exchange(tracks_jobs_, true)) return;
  std::vector<TaskId> running;
  each_running([&](TaskId task) { running.push_back(task); });
  std::ranges::sort(running, {}, [&](TaskId task) { return std::pair(tasks_[task].start, tasks_[task].ticket); });
  for (const TaskId task : running) jobs_[tasks_[task].job].tasks.append(tasks_, task);
}

void Engine::kill_tasks(JobId job) {
  track_jobs();
  while (first_task_of(job) != kNone) fail(first_task_of(job), Outcome::kKilled);
}

// Tasks.

void Engine::grant(StageId stage, const Resources& size) {
  const auto [entry, added] = size_ids_.try_emplace(size, static_cast<std::uint32_t>(result_.sizes.size()));
  if (added) result_.sizes.push_back(size);
  result_.size_of_stage[stage] = entry->second;
}

TaskId Engine::start(StageId stage, HostId host, std::int32_t count) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<TaskId>(tasks_.size()));
    tasks_.emplace_back();
  }
  const TaskId id = free_slots_.back();
  free_slots_.pop_back();
  const JobId own = trace_.stages[stage].job;
  const bool gang = trace_.stages[stage].kind == StageKind::kGang;
  const std::int32_t index = gang ? progress_.start_in_gang(stage, count) : progress_.start(stage);
  tasks_[id] = {
      .start = now_, .ticket = new_ticket(), .count = count, .job = own, .stage = stage, .host = host, .index = index};
  result_.tasks += count;
  JobProgress& job = jobs_[own];
  if (!std::exchange(job.begun, true)) result_.jobs[own].start = now_;
  if (tracks_jobs_) job.tasks.append(tasks_, id);
  if (!on_host_.empty()) on_host_[host].append(tasks_, id);
  if (stage == job.master_stage) {
    job.master = id;
    begin_master(stage);
  } else if (!gang) {
    schedule_end(id, fleet_.duration_on(host, trace_.duration(trace_.stages[stage], index)));
  } else if (pending(stage) == 0) {
    run_gang(stage);
  }
  tell(&Observer::started, tasks_[id]);
  return id;
}

void Engine::schedule_end(TaskId task, Time duration) {
  Task& own = tasks_[task];
  own.cut = run_limits_.of(own.stage) < duration;
  own.due = now_ + (own.cut ? run_limits_.of(own.stage) : duration);
  calendar_.add({own.due, task, own.ticket});
}

/// A gang moves at the pace of its slowest host, and ends as one.
void Engine::run_gang(StageId stage) {
  const Stage& gang = trace_.stages[stage];
  Time duration = 0;
  each_in_gang(gang.job, stage, [&](TaskId task) {
    duration = std::max(duration, fleet_.duration_on(tasks_[task].host, gang.duration));
  });
  each_in_gang(gang.job, stage, [&](TaskId task) { schedule_end(task, duration); });
}

void Engine::record_end(const Task& task, Outcome outcome) {
  ended_[unrecorded_++] = {task.start, now_, task.job, task.stage, task.host, outcome, task.count};
  if (unrecorded_ == kRecordsAtOnce) record_tasks();
}

void Engine::record_tasks() {
  const auto ended = std::span(ended_).first(std::exchange(unrecorded_, 0));
  recorder_.tasks(ended);
  if (biller_) biller_->add(ended);
}

void Engine::end(TaskId id, Outcome outcome) {
  Task& task = tasks_[id];
  record_end(task, outcome);
  if (is_suspended(id)) end_suspension(id);
  suspensions_.forget(id);
  JobProgress& job = jobs_[task.job];
  if (tracks_jobs_) job.tasks.remove(tasks_, id);
  if (job.master == id) {
    if (const Time until = master_busy_until(task.job); until != kNever) timers_.erase({until, task.job, task.stage});
    job.master = kNone;
  }
  if (!on_host_.empty()) on_host_[task.host].remove(tasks_, id);
  tell(&Observer::ended, task, outcome);
  scheduler_->release(id, task, outcome);
  task.ticket = 0;
  free_slots_.push_back(id);
}

void Engine::finish(TaskId task) {
  const JobId job = tasks_[task].job;
  const StageId stage = tasks_[task].stage;
  const std::int32_t count = tasks_[task].count;
  stuck_->progressed(now_);
  if (tasks_[task].cut) {
    cut_tasks_ += count;
    result_.jobs[job].lost_work += work_done(task);
  }
  end(task, tasks_[task].cut ? Outcome::kKilled : Outcome::kFinished);
  if (!progress_.finish(stage, count)) return;
  --jobs_[job].stages_left;
  if (run_limits_.any()) {
    run_limits_.stage_finished(stage);
    Time& ideal = result_.jobs[job].ideal;
    if (jobs_[job].stages_left == 0) ideal = std::min(ideal, run_limits_.ideal_time(job));
  }
  if (jobs_[job].stages_left == 0) return shut_down(job);
  begin_think_times(progress_.dependents(stage));
  ask_for(job, progress_.dependents(stage));
}

void Engine::finish_job(JobId job) {
  if (jobs_[job].master != kNone) end(jobs_[job].master, Outcome::kFinished);
  end_job(job, JobState::kFinished);
}

void Engine::end_job(JobId job, JobState state) {
  stuck_->progressed(now_);
  if (!withdrawals_.empty()) withdrawals_.erase({withdrawal_time(job), job});
  scheduler_->end_attempt(job);
  scheduler_->end_job(job);
  result_.jobs[job].state = state;
  result_.jobs[job].end = now_;
  --live_jobs_;
  ended_jobs_.push_back(job);
  tell(&Observer::job_finished, job);
}

void Engine::set_reason(JobId job, const std::string& reason) {
  const auto [entry, added] = reason_ids_.try_emplace(reason, static_cast<std::uint32_t>(result_.reasons.size()));
  if (added) result_.reasons.push_back(reason);
  result_.jobs[job].reason = entry->second;
}

}  // namespace headroom

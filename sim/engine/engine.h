#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

#include "models/values/scenario.h"
#include "sim/accounting/billing.h"
#include "sim/accounting/ledger.h"
#include "sim/engine/calendar.h"
#include "sim/engine/fleet.h"
#include "sim/engine/live_records.h"
#include "sim/engine/observer.h"
#include "sim/engine/progress.h"
#include "sim/engine/run_limits.h"
#include "sim/engine/scheduler.h"
#include "sim/engine/stuck_detector.h"
#include "sim/engine/suspensions.h"

namespace headroom {

/// The clock, and the life of jobs and tasks. It knows no policy: a Scheduler decides what runs where.
class Engine {
 public:
  Engine(const Scenario& scenario, Recorder& recorder, std::span<Observer* const> observers = {});

  /// It stops after the instant `until`, or when `stops_early` says so, which it asks now and then.
  void run(Scheduler& scheduler, Time until = kNever, const std::function<bool(const Engine&)>& stops_early = {});

  // After the run, while the scheduler lasts.

  [[nodiscard]] const std::vector<JobId>& stuck_jobs() const { return stuck_jobs_; }
  /// It has a stage only if the job is stuck waiting.
  [[nodiscard]] Refusal why_stuck(JobId job) const;
  [[nodiscard]] bool preempts_endlessly() const { return stuck_->preempts_endlessly(now_); }
  void set_reason(JobId job, const std::string& reason);
  RunResult take_result() && { return std::move(result_); }

  // What a scheduler may look at.

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const Cluster& cluster() const { return cluster_; }
  [[nodiscard]] std::int32_t pending(StageId stage) const { return progress_.pending(stage); }
  [[nodiscard]] const Task& task(TaskId task) const { return tasks_[task]; }
  /// The oldest running task, or kNone. Task::in_job leads to the others. For an observer, or after `track_jobs`.
  [[nodiscard]] TaskId first_task_of(JobId job) const {
    if (!tracks_jobs_) throw std::logic_error("jobs' tasks are not listed");
    return jobs_[job].tasks.first();
  }
  /// Likewise, with Task::on_host. Only after `track_hosts`.
  [[nodiscard]] TaskId first_task_on(HostId host) const { return on_host_.at(host).first(); }

  [[nodiscard]] TaskId last_task_on(HostId host) const { return on_host_.at(host).last(); }
  [[nodiscard]] bool is_suspended(TaskId task) const { return suspensions_.has(task); }
  [[nodiscard]] PartitionId partition_of(HostId host) const {
    return cluster_.partitions.size() == 1 ? kDefaultPartition : cluster_.hosts[host].partition;
  }
  [[nodiscard]] HostStatus status(HostId host) const { return fleet_.status(host); }

  // What an observer may look at besides.

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  /// As far as it is known.
  [[nodiscard]] const RunResult& result() const { return result_; }
  [[nodiscard]] const Resources& granted(StageId stage) const { return result_.sizes[result_.size_of_stage[stage]]; }
  void each_running(const auto& visit) const {
    for (TaskId task = 0; task < tasks_.size(); ++task) {
      if (tasks_[task].ticket != 0) visit(task);
    }
  }
  /// How long one of the stage's tasks runs on the fastest host, if it has so much to do.
  [[nodiscard]] Time at_best(StageId stage, Time duration) const {
    return std::min(run_limits_.of(stage), fleet_.at_best(duration));
  }
  /// When the stage's think time ends or has ended; kNever if it has not begun.
  [[nodiscard]] Time think_time_end(StageId stage) const { return timer_ends_[stage]; }
  /// When the start-up or the shutdown that the job's master is in ends; kNever if it is in neither.
  [[nodiscard]] Time master_busy_until(JobId job) const {
    return timer_ends_.empty() || jobs_[job].master == kNone ? kNever : timer_ends_[jobs_[job].master_stage];
  }
  [[nodiscard]] bool has_tasks_left(JobId job) const { return jobs_[job].stages_left > 0; }
  /// kNone if it has none.
  [[nodiscard]] StageId master_stage(JobId job) const { return jobs_[job].master_stage; }
  /// What a running task has still to do, on its host. It must be due.
  [[nodiscard]] Time time_left(TaskId task) const { return tasks_[task].due - suspensions_.last_progress(task, now_); }

  // What a scheduler may do.

  /// Keeps a list of each host's tasks, which most runs can do without. Call it before the run.
  void track_hosts() { on_host_.resize(cluster_.hosts.size()); }
  /// Likewise of each job's, from now on.
  void track_jobs();
  Ledger& ledger() { return ledger_; }
  Recorder& recorder() { return recorder_; }
  /// Adds a line to the run's summary.
  void note(std::string text) { result_.notes.push_back(std::move(text)); }

  void schedule_only(ResourceSet resources) {
    result_.scheduled = resources;
    ledger_.schedule_only(resources);
  }
  /// Says what each of a stage's tasks will be given. Every stage of a job that is accepted needs it.
  void grant(StageId stage, const Resources& size);
  /// Starts one of the stage's pending tasks, or several of a gang. A gang's time runs from when it is complete.
  TaskId start(StageId stage, HostId host, std::int32_t count = 1);
  /// Call it just before starting a job, or some of its tasks, ahead of its turn.
  void mark_backfilled(JobId job) { result_.jobs[job].backfilled = true; }
  void warn(TaskId task, PreemptionRule rule);
  /// With one task of a gang, all of it.
  void preempt(TaskId task, PreemptionRule rule);
  /// With one task of a complete gang, all of it. It makes no progress, keeps its room, and may be killed or lost.
  void suspend(TaskId task, PreemptionRule rule);
  void resume(TaskId task);
  /// As its job is submitted: the stage's tasks are to be killed once they have run so long. They are not tried again,
  /// and the job goes on as if they had finished.
  void cut_short(StageId stage, Time most) { run_limits_.set(stage, most); }
  /// Ends the job for good, with its tasks, unless it has ended already. The scheduler hears of that as of any other
  /// end.
  void cancel(JobId job, const std::string& reason);
  /// Just before a job starts that waited in several queues. The scheduler moves what it posted to the ledger.
  void move_to_queue(JobId job, QueueId queue) { result_.jobs[job].queue = queue; }
  /// Some job waits for this time, so the run is not stuck before it. Any progress in between forgets that.
  void wait_until(Time time) { stuck_->progressed(time); }
  /// Lets the jobs react, in order, whose master has started or that have lost tasks.
  void let_jobs_react() {
    if (!reacting_.empty()) react_all();
  }

 private:
  struct JobProgress {
    TaskList<&Task::in_job> tasks;
    StageId master_stage = kNone;
    TaskId master = kNone;
    std::uint32_t stages_left = 0;  ///< Not counting the master.
    bool begun = false;
    bool reacting = false;
    bool released = false;  ///< In this attempt, its stages have been asked for.
  };

  /// The end of a stage's think time, or of a master's start-up or shutdown.
  struct Timer {
    Time time;
    JobId job;
    StageId stage;

    auto operator<=>(const Timer&) const = default;
  };

  template <typename Hook, typename... Arguments>
  void tell(Hook hook, const Arguments&... arguments) {
    for (Observer* observer : observers_) (observer->*hook)(arguments...);
  }

  [[nodiscard]] Time next_arrival() const;
  [[nodiscard]] Time time_to_give_up() const;
  Time next_instant(Time too_late);
  void step_to(Time time);
  void move_clock(Time time);
  void forget_ended_jobs();
  void finish_tasks();
  void change_hosts();
  void change_host(const HostChange& change);
  void submit(JobId job);

  void begin_attempt(JobId job);
  template <typename Stages>
  void ask_for(JobId job, const Stages& stages);
  void schedule_end(TaskId task, Time duration);
  void run_gang(StageId stage);
  /// `visit` may end the task.
  template <typename Visit>
  void each_in_gang(JobId job, StageId stage, Visit visit) {
    for (TaskId task = first_task_of(job), next = kNone; task != kNone; task = next) {
      next = tasks_[task].in_job.after;
      if (tasks_[task].stage == stage) visit(task);
    }
  }
  /// The task, and the rest of its gang if it has one.
  template <typename Visit>
  void each_with(TaskId task, Visit visit) {
    if (is_gang(task)) {
      each_in_gang(tasks_[task].job, tasks_[task].stage, visit);
    } else {
      visit(task);
    }
  }
  std::uint32_t new_ticket() { return ++tickets_ == 0 ? ++tickets_ : tickets_; }
  void finish(TaskId task);
  void finish_job(JobId job);
  void end_job(JobId job, JobState state);
  void reject(JobId job, const Acceptance& acceptance);
  void withdraw_requests(JobId job);
  void drop_timers(JobId job);
  void cancel_withdrawn_jobs();
  [[nodiscard]] Time withdrawal_time(JobId job) const {
    return std::max(trace_.jobs[job].cancelled, trace_.jobs[job].submit);
  }
  void set_ideal_times();
  void set_timer(StageId stage, Time duration);
  void end_timers();
  void begin_master(StageId stage);
  void end_master_timer(StageId stage);
  void release_stages(JobId job);
  template <typename Stages>
  void begin_think_times(const Stages& stages);
  void end_think_time(StageId stage);
  void shut_down(JobId job);
  [[nodiscard]] bool may_ask(JobId job) const;
  void fail(TaskId task, Outcome outcome);
  void lose(TaskId task);
  [[nodiscard]] bool is_gang(TaskId task) const { return trace_.stages[tasks_[task].stage].kind == StageKind::kGang; }
  void end(TaskId id, Outcome outcome);
  void record_end(const Task& task, Outcome outcome);
  void record_tasks();
  void kill_tasks(JobId job);
  void prompt(JobId job);
  void react_all();
  [[nodiscard]] double work_done(TaskId id) const;
  void record(TaskId id, PreemptionRule rule, PreemptionAction action);

  void record(const SuspensionRecord& suspension);
  void end_suspension(TaskId id);
  void note_interruptions();
  void give_up(Time time);

  const Scenario& scenario_;
  const Trace& trace_;
  const Cluster& cluster_;
  Recorder& recorder_;
  std::span<Observer* const> observers_;
  Scheduler* scheduler_ = nullptr;
  RunResult result_;
  Ledger ledger_;
  std::optional<Biller> biller_;
  Progress progress_;
  Calendar<TaskEnd, &TaskEnd::time> calendar_;
  Fleet fleet_;
  Suspensions suspensions_;
  RunLimits run_limits_;
  std::optional<StuckDetector> stuck_;

  Time now_ = 0;
  JobId next_job_ = 0;
  std::size_t live_jobs_ = 0;
  std::uint32_t tickets_ = 0;
  bool has_cores_ = false;
  bool tracks_jobs_ = false;
  std::int64_t cut_tasks_ = 0;
  std::int64_t times_suspended_ = 0;

  LiveRecords<JobProgress> jobs_;
  std::vector<JobId> ended_jobs_;  ///< In this instant. Their progress is kept until the next.
  std::vector<Task> tasks_;
  std::vector<TaskId> free_slots_;
  std::vector<TaskList<&Task::on_host>> on_host_;
  std::vector<JobId> stuck_jobs_;
  std::unordered_map<std::string, std::uint32_t> reason_ids_;
  std::map<Resources, std::uint32_t> size_ids_{{Resources{}, 0}};

  std::set<std::pair<Time, JobId>> withdrawals_;  ///< Of the live jobs that have a Job::cancelled.
  std::set<Timer> timers_;
  std::vector<Time> timer_ends_;  ///< By StageId; empty if the trace has no think time, start-up or shutdown.
  std::size_t thinking_ = 0;      ///< Stages in their think time.

  std::vector<JobId> reacting_;
  std::vector<StageId> interrupted_;  ///< Those that have lost tasks since jobs last reacted.
  std::vector<StageId> asked_;
  std::vector<TaskEnd> due_;
  std::vector<TaskRecord> ended_;
  std::size_t unrecorded_ = 0;  ///< The first so many of those.
};

}  // namespace headroom

#include "sim/batch/slurm/scheduler.h"

#include "sim/batch/capacities.h"
#include "sim/batch/slurm/admission.h"
#include "sim/batch/slurm/why.h"
#include "sim/engine/live_records.h"

namespace headroom::slurm {
namespace {

/// Slurm waits for a requeued job's old credentials to expire.
constexpr Time kRequeueDelay = 121 * kSecond;

std::vector<batch::Capacities::Queue> queues_of(const Configuration& configuration) {
  std::vector<batch::Capacities::Queue> queues;
  for (const Partition& partition : configuration.partitions) {
    queues.push_back({partition.name, std::vector<bool>(configuration.nodes.size())});
    for (const HostId host : partition.hosts) queues.back().hosts[host] = true;
  }
  return queues;
}

/// Keeps Slurm's timers. Those with a period count from time 0, since no log says when the controller started.
class SlurmScheduler final : public Scheduler {
 public:
  SlurmScheduler(Engine& engine, bool exhaustive, Warnings& warnings)
      : engine_(engine),
        configuration_(engine.scenario(), warnings),
        capacities_(engine, queues_of(configuration_)),
        state_(engine, configuration_, exhaustive),
        admission_(state_),
        preemption_(state_),
        main_pass_(state_, preemption_),
        backfill_(state_, preemption_),
        why_(state_, main_pass_, backfill_, preemption_),
        submissions_(engine.trace().stages.size()) {
    engine.schedule_only(state_.requests.scheduled());
    for (const Reservation& reservation : configuration_.reservations) reservation_ends_.insert(reservation.end);
  }

  void begin_instant() override {
    if (now() < next_period_) return;
    const Time period = configuration_.priority.period;
    state_.end_period(now() / period * period);
    next_period_ = state_.priorities_made + period;
  }

  std::string_view queue_for(JobId job) override {
    const auto& partitions = admission_.partitions_of(engine_.trace().jobs[job]);
    return partitions.empty() ? std::string_view() : engine_.ledger().path(partitions[0] + 1);
  }
  [[nodiscard]] bool may_use(QueueId queue, HostId host) const override { return capacities_.may_use(queue, host); }

  Acceptance submit(JobId job) override {
    const auto& partitions = admission_.partitions_of(engine_.trace().jobs[job]);
    for (const StageId stage : engine_.trace().stages_of(job)) submissions_.add(stage) = std::make_unique<Submission>();
    for (const StageId stage : engine_.trace().stages_of(job)) {
      if (std::string refusal = admission_.admit(stage, *submissions_[stage]); !refusal.empty()) {
        end_job(job);
        return {partitions.empty() ? kNone : partitions[0] + 1, std::move(refusal)};
      }
    }
    return {queue_of(submissions_[engine_.trace().jobs[job].stages.first]->entries[0])};
  }

  void ask(JobId job, std::span<const StageId> stages) override {
    for (const StageId stage : stages) {
      if (std::ranges::count(state_.to_cancel, job) == 0) add_jobs(*submissions_[stage]);
    }
  }

  void release(TaskId id, const Task& task, Outcome outcome) override {
    state_.release(id, task, outcome);
    ask_for_main_pass();
    if (!configuration_.passes.defer) main_pass_due_ = now();
  }

  void end_attempt(JobId job) override {
    for (const StageId stage : engine_.trace().stages_of(job)) withdraw(*submissions_[stage]);
  }

  void end_job(JobId job) override {
    for (const StageId stage : engine_.trace().stages_of(job)) submissions_.remove(stage);
  }

  void host_changed(HostId host, HostStatus from, HostStatus to) override {
    const HostTransition change(from, to);
    if (change.open != 0) state_.nodes.set_open(state_.nodes.node(host), change.open > 0);
    if (change.capacity != 0) capacities_.add_host(host, change.capacity);
    ++state_.changes;
    ask_for_main_pass();
  }

  void schedule() override {
    pass_time();
    state_.resume_all();
    state_.queue.close_gaps();
    state_.releases.catch_up();
    const bool whole_queue = next_whole_pass(now()) == now();
    if (whole_queue || main_pass_due_ <= now()) {
      last_main_pass_ = now();
      main_pass_due_ = kNever;
      if (whole_queue) seen_by_whole_pass_ = state_.changes;
      main_pass_.run(whole_queue);
    }
    if (next_backfill() <= now()) {
      seen_by_backfill_ = state_.changes;
      backfill_.run();
    }
    engine_.let_jobs_react();
    for (const JobId job : std::exchange(state_.to_cancel, {}))
      engine_.cancel(job, "it was preempted or lost its node, and Slurm does not requeue it");
    // What a preemption has freed beyond the need is given out a moment later.
    if (main_pass_due_ <= now()) main_pass_due_ = now() + kSecond;
    if (const Time awaited = last_awaited(); awaited > now()) engine_.wait_until(awaited);
  }

  Time next_wake(Time /*horizon*/) override {
    const Time delayed = std::min(delayed_.empty() ? kNever : delayed_.begin()->first, preemption_.next_wake());
    if (state_.queue.empty()) return delayed;
    const bool period_matters = state_.priorities.drift() || state_.limits.counts_run_minutes();
    const Time next = std::min({delayed, main_pass_due_, next_whole_pass(now() + 1), next_backfill(),
                                period_matters ? next_period_ : kNever,
                                reservation_ends_.empty() ? kNever : *reservation_ends_.begin()});
    return std::max(next, now() + 1);
  }

  void end_run() override { admission_.note_assumptions(); }

  [[nodiscard]] Time patience() const override {
    Time patience = Scheduler::patience() + configuration_.priority.period + configuration_.passes.batch_sched_delay;
    for (const Time interval : {configuration_.passes.sched_interval, configuration_.passes.bf_interval})
      patience += interval == kNever ? 0 : interval;
    return patience;
  }

  [[nodiscard]] Cause cause(StageId stage) const override { return why_.cause(*submissions_[stage]); }
  [[nodiscard]] Refusal refusal(StageId stage) const override { return why_.refusal(*submissions_[stage]); }
  [[nodiscard]] Refusal why_not_preempting(StageId stage) const override {
    return why_.why_not_preempting(*submissions_[stage]);
  }
  [[nodiscard]] Time reserved_start(StageId stage) const override {
    return backfill_.planned_start(Why::entry_of(*submissions_[stage]));
  }
  [[nodiscard]] std::vector<Setting> why_preemptable(QueueId /*queue*/) const override {
    return {configuration_.preempt_setting};
  }
  [[nodiscard]] UsedCapacity used_capacity(QueueId queue, PartitionId partition) const override {
    return capacities_.used_capacity(queue, partition);
  }

 private:
  [[nodiscard]] Time now() const { return engine_.now(); }

  /// The latest time that some job waits for, whatever else happens.
  [[nodiscard]] Time last_awaited() const {
    const Time delayed = delayed_.empty() ? 0 : delayed_.rbegin()->first;
    if (state_.queue.empty()) return delayed;
    const bool awaits_reservation = main_pass_.met_reservation() && !reservation_ends_.empty();
    return std::max({delayed, preemption_.last_wake(), awaits_reservation ? *reservation_ends_.begin() : 0});
  }

  void ask_for_main_pass() {
    main_pass_due_ =
        std::min(main_pass_due_, std::max(now(), last_main_pass_ + configuration_.passes.batch_sched_delay));
  }

  /// A pass that would find all as the last one left it is not run.
  [[nodiscard]] Time next_whole_pass(Time from) const {
    const Time interval = configuration_.passes.sched_interval;
    return interval == kNever || seen_by_whole_pass_ == state_.changes ? kNever : round_up(from, interval);
  }

  [[nodiscard]] Time next_backfill() const {
    const Time interval = configuration_.passes.bf_interval;
    if (interval == kNever || seen_by_backfill_ == state_.changes) return kNever;
    return std::max(backfill_.last_run() + interval, now());
  }

  /// Those of the stage's jobs that the engine has asked for since the last time.
  void add_jobs(Submission& job) {
    const std::int32_t more = engine_.pending(job.stage) / job.tasks() - job.waiting - job.delayed;
    state_.post_pending(job, more);
    if (!job.has_run) {
      job.unfinished += more;
      job.entries[0].limits->count_submitted(more);
    }
    const Job& logged = engine_.trace().jobs[state_.job_of(job)];
    if (job.waiting == 0) job.submitted = job.has_run || now() > logged.submit ? now() : now() - logged.held;
    Time eligible = job.has_run ? now() + kRequeueDelay : now();
    if (const std::uint32_t own = job.entries[0].request->reservation; own != kNone)
      eligible = std::max(eligible, configuration_.reservations[own].start);
    job.delayed += more;
    if (eligible == now()) return make_eligible(job, more);
    delayed_.emplace(eligible, std::pair(&job, more));
  }

  void make_eligible(Submission& job, std::int32_t jobs) {
    if (job.waiting == 0) job.eligible = now();
    job.delayed -= jobs;
    state_.add_waiting(job, jobs);
    ask_for_main_pass();
  }

  void withdraw(Submission& job) {
    if (job.waiting + job.delayed > 0) state_.post_pending(job, -(job.waiting + job.delayed));
    if (job.waiting > 0) state_.add_waiting(job, -job.waiting);
    if (std::exchange(job.delayed, 0) > 0)
      std::erase_if(delayed_, [&](const auto& each) { return each.second.first == &job; });
    job.entries[0].limits->count_submitted(-std::exchange(job.unfinished, 0));
  }

  void pass_time() {
    for (; !delayed_.empty() && delayed_.begin()->first <= now(); delayed_.erase(delayed_.begin()))
      make_eligible(*delayed_.begin()->second.first, delayed_.begin()->second.second);
    for (; !reservation_ends_.empty() && *reservation_ends_.begin() <= now(); ++state_.changes)
      reservation_ends_.erase(reservation_ends_.begin());
    preemption_.end_grace_times();
  }

  Engine& engine_;
  Configuration configuration_;
  batch::Capacities capacities_;
  State state_;
  Admission admission_;
  Preemption preemption_;
  MainPass main_pass_;
  Backfill backfill_;
  Why why_;
  LiveRecords<std::unique_ptr<Submission>> submissions_;
  std::multimap<Time, std::pair<Submission*, std::int32_t>> delayed_;  ///< So many jobs become eligible then.
  std::set<Time> reservation_ends_;
  Time next_period_ = 0;
  Time last_main_pass_ = -kDay;
  Time main_pass_due_ = kNever;
  std::uint64_t seen_by_whole_pass_ = 0;  ///< See State::changes.
  std::uint64_t seen_by_backfill_ = 0;
};

}  // namespace

std::unique_ptr<Scheduler> make_scheduler(Engine& engine, bool exhaustive, Warnings& warnings) {
  return std::make_unique<SlurmScheduler>(engine, exhaustive, warnings);
}

}  // namespace headroom::slurm

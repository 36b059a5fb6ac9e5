#include "sim/batch/scheduler.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "models/text/units.h"
#include "sim/accounting/describe.h"
#include "sim/batch/capacities.h"
#include "sim/batch/load_check.h"
#include "sim/batch/preemption.h"
#include "sim/batch/why.h"
#include "sim/engine/live_records.h"

namespace headroom::batch {
namespace {

std::vector<Capacities::Queue> hosts_of_queues(const Configuration& configuration) {
  std::vector<Capacities::Queue> queues;
  queues.reserve(configuration.queues.size());
  for (const Queue& queue : configuration.queues)
    queues.push_back({queue.name, queue.hosts, queue.slots ? *queue.slots * kPerCount : INT64_MAX});
  return queues;
}

class BatchScheduler final : public Scheduler {
 public:
  BatchScheduler(Engine& engine, bool exhaustive, Warnings& warnings)
      : engine_(engine),
        trace_(engine.trace()),
        configuration_(engine.scenario(), warnings),
        state_(engine, configuration_, exhaustive),
        requests_(trace_.stages.size()),
        destinations_(trace_.names.size()),
        capacities_(engine, hosts_of_queues(configuration_)) {
    for (std::size_t pool = 0; pool < configuration_.pools.size(); ++pool) pools_.push_back({make_pass(pool)});
  }

  void begin_instant() override {
    if (state_.planner) state_.planner->advance(engine_.now());
  }

  std::string_view queue_for(JobId job) override {
    const Queue* queue = queue_of(trace_.jobs[job]);
    if (queue == nullptr || configuration_.one_queue_takes_all) return {};
    return engine_.ledger().path(queue->id);
  }

  [[nodiscard]] bool may_use(QueueId queue, HostId host) const override { return capacities_.may_use(queue, host); }

  Acceptance submit(JobId id) override {
    for (const StageId stage : trace_.stages_of(id)) requests_.add(stage);
    Acceptance acceptance = decide(id);
    if (acceptance.queue != kNone) pools_[configuration_.queues[acceptance.queue - 1].pool].has_changed = true;
    acceptance.rejection.empty() ? count_missing_limit(id) : end_job(id);
    if (id + 1 == trace_.jobs.size()) note_missing_limits();
    return acceptance;
  }

  void ask(JobId /*job*/, std::span<const StageId> stages) override {
    for (const StageId stage : stages) set_pending(requests_[stage], engine_.pending(stage));
    asked_ = true;
  }

  void release(TaskId id, const Task& task, Outcome /*outcome*/) override {
    state_.release(id, task);
    OfPool& pool = pools_[pool_of(task.stage)];
    pool.has_changed = true;
    pool.pass->work_ended();
  }

  void end_attempt(JobId job) override {
    for (const StageId stage : trace_.stages_of(job)) set_pending(requests_[stage], 0);
  }

  void end_job(JobId job) override {
    for (const StageId stage : trace_.stages_of(job)) requests_.remove(stage);
  }

  void host_changed(HostId host, HostStatus from, HostStatus to) override {
    const HostTransition change(from, to);
    if (change.open != 0) state_.set_open(host, change.open > 0);
    for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
      if (!configuration_.pools[pool].hosts[host]) continue;
      pools_[pool].has_changed = true;
      if (change.open != 0) pools_[pool].pass->hosts_changed();
    }
    if (change.capacity != 0) capacities_.add_host(host, change.capacity);
  }

  void schedule() override {
    if (!state_.loads.empty()) check_load(state_);
    // Load changes by itself.
    const bool always = pools_.size() == 1 || !state_.loads.empty();
    for (OfPool& pool : pools_) pool.has_changed |= always || pool.pass->next_wake() <= engine_.now();
    do {
      asked_ = false;
      if (!state_.suspended().empty()) resume_preempted(state_);
      run_passes();
      engine_.let_jobs_react();
    } while (asked_);
  }

  Time next_wake(Time /*horizon*/) override {
    Time wake = next_load_check(state_);
    for (const OfPool& pool : pools_) wake = std::min(wake, pool.pass->next_wake());
    return wake;
  }

  /// Load takes hours to fade.
  [[nodiscard]] Time patience() const override {
    return Scheduler::patience() + (state_.loads.empty() ? 0 : kSettlingTime + 2 * configuration_.load_check);
  }

  [[nodiscard]] Cause cause(StageId stage) const override {
    return find_cause(state_, pass_of(stage), requests_[stage]);
  }
  [[nodiscard]] Refusal refusal(StageId stage) const override {
    return refusal_of(state_, pass_of(stage), requests_[stage]);
  }

  [[nodiscard]] Refusal why_not_preempting(StageId stage) const override {
    return batch::why_not_preempting(state_, pass_of(stage), requests_[stage]);
  }

  [[nodiscard]] Time reserved_start(StageId stage) const override {
    const Booking* reservation = pass_of(stage).reservation_of(requests_[stage]);
    return reservation == nullptr ? kNever : reservation->start;
  }

  [[nodiscard]] std::vector<Setting> why_preemptable(QueueId queue) const override {
    const Queue& own = configuration_.queues[queue - 1];
    return {(own.path / "priority").set_to(std::to_string(own.priority))};
  }

  [[nodiscard]] UsedCapacity used_capacity(QueueId queue, PartitionId partition) const override {
    return capacities_.used_capacity(queue, partition);
  }

 private:
  struct OfPool {
    std::unique_ptr<Pass> pass;
    bool has_changed = false;  ///< Since its last pass.
  };

  std::unique_ptr<Pass> make_pass(std::size_t pool) {
    if (configuration_.policy == BatchPolicy::kConservative) return make_conservative(state_, pool);
    return configuration_.policy == BatchPolicy::kFirstFit ? make_first_fit(state_, pool) : make_backfill(state_, pool);
  }

  [[nodiscard]] std::size_t pool_of(StageId stage) const {
    return pools_.size() == 1 ? 0 : requests_[stage].group->queue->pool;
  }
  [[nodiscard]] const Pass& pass_of(StageId stage) const { return *pools_[pool_of(stage)].pass; }

  /// One more pass can change an outcome, as fair shares drift and work becomes overdue. So a pool gets none for what
  /// happens in another.
  void run_passes() {
    for (OfPool& pool : pools_) {
      if (!pool.has_changed) continue;
      pool.pass->run();
      pool.has_changed = false;
    }
  }

  Acceptance decide(JobId id) {
    const Queue* queue = queue_of(trace_.jobs[id]);
    if (queue == nullptr) return {kNone, configuration_.why_not_found(trace_.names[trace_.jobs[id].queue])};
    StageId master = kNone;
    for (const StageId stage : trace_.stages_of(id)) {
      if (trace_.stages[stage].kind == StageKind::kMaster) master = stage;
    }
    for (const StageId stage : trace_.stages_of(id)) {
      std::string rejection = admit(*queue, stage, master != kNone && stage != master);
      if (!rejection.empty()) return {queue->id, std::move(rejection)};
    }
    return {queue->id, master == kNone ? "" : why_never_beside(master, id)};
  }

  const Queue* queue_of(const Job& job) {
    std::optional<const Queue*>& destination = destinations_[job.queue];
    if (!destination) destination = configuration_.find(trace_.names[job.queue]);
    return *destination;
  }

  /// Returns why not, or nothing. With `master_runs`, the job's master starts before this stage.
  std::string admit(const Queue& queue, StageId id, bool master_runs) {
    const Stage& stage = trace_.stages[id];
    const Job& job = trace_.jobs[stage.job];
    const PartitionId partition = partition_of(engine_.scenario(), stage);
    if (partition == kNone) return "it asks for a label that no host has";
    if (stage.limit != kNever && stage.limit > queue.maximum_limit) {
      return "its run limit is too long; " +
             (queue.path / "maximum_limit").set_to(format_duration(queue.maximum_limit)).text();
    }
    const Demand demand = state_.bins.demand(queue, stage, partition);
    const std::int64_t slots = demand.tasks * std::max<std::int64_t>(round_up(stage.size[kCpu], 1000) / 1000, 1);
    RequestGroup& group = state_.backlog.group_for(queue, trace_, job, demand, slots, master_runs);
    if (!group.fits_ever) {
      if (std::string rejection = why_never(state_, group, stage); !rejection.empty()) return rejection;
      group.fits_ever = true;
    }
    requests_[id] = {&group, set_limit(queue, id), std::uint64_t{stage.job} << 32U | id, partition};
    engine_.grant(id, stage.size);
    return {};
  }

  /// Empty if each of the job's units could run beside its master. Else it would hold up others for ever.
  std::string why_never_beside(StageId master, JobId job) {
    const RequestGroup& of_master = *requests_[master].group;
    const Queue& queue = *of_master.queue;
    for (const StageId stage : trace_.stages_of(job)) {
      if (stage == master) continue;
      const RequestGroup& group = *requests_[stage].group;
      const char* unit = group.demand.tasks == 1 ? "a task" : "a gang";
      if (const SlotLimit* limit = group.limits.never_allows(of_master.slots))
        return fmt::format("its ApplicationMaster and {} need {}", unit, more_slots_than(state_, group, *limit));
      const auto [verdict, added] = fit_together_.try_emplace({of_master.demand, group.demand});
      if (added)
        verdict->second = fits_beside_master(state_.bins.capacities(), group.demand, group.demand.bins->members,
                                             of_master.demand.size, of_master.demand.bins->members);
      if (!verdict->second)
        return fmt::format("the hosts of {} cannot hold its ApplicationMaster and {}", queue.name, unit);
    }
    return {};
  }

  /// Returns how long the scheduler is to expect it to run.
  Time set_limit(const Queue& queue, StageId id) {
    const Stage& stage = trace_.stages[id];
    const bool master = stage.kind == StageKind::kMaster;
    const Time stated = stage.limit != kNever ? stage.limit : queue.default_limit;
    const Time enforced = std::min(stated, queue.maximum_limit);
    if (configuration_.kill_at_limit && !master && enforced != kNever) engine_.cut_short(id, enforced);
    const Time guess = master ? trace_.jobs[stage.job].critical_path : stage.duration;
    return std::max<Time>(stated != kNever ? stated : std::min(guess, enforced), 1);
  }

  void set_pending(Request& request, std::int32_t tasks) {
    OfPool& pool = pools_[request.group->queue->pool];
    pool.has_changed = true;
    const std::int32_t each = request.group->demand.tasks;
    const std::int64_t more = tasks - std::int64_t{request.waiting + request.booked} * each;
    if (more == 0) return;
    state_.post_pending(request, more);
    if (more < 0 && request.booked > 0) pool.pass->cancel(request);
    state_.backlog.set_waiting(request, tasks / each - request.booked);
  }

  void count_missing_limit(JobId job) {
    const auto lacks_one = [&](StageId id) {
      return trace_.stages[id].limit == kNever && trace_.stages[id].kind != StageKind::kMaster;
    };
    if (std::ranges::none_of(trace_.stages_of(job), lacks_one)) return;
    ++(queue_of(trace_.jobs[job])->default_limit == kNever ? guessed_ : defaulted_);
  }

  void note_missing_limits() {
    if (defaulted_ > 0)
      engine_.note(fmt::format("{} of the jobs had no run limit, and took their queue's default_limit.", defaulted_));
    if (guessed_ > 0) {
      engine_.note(fmt::format(
          "{} of the jobs had no run limit, so the scheduler planned with their real durations. That makes backfilling "
          "look better than it is; set a queue's default_limit.",
          guessed_));
    }
  }

  Engine& engine_;
  const Trace& trace_;
  Configuration configuration_;
  State state_;
  std::vector<OfPool> pools_;
  LiveRecords<Request> requests_;
  std::vector<std::optional<const Queue*>> destinations_;  ///< By the name of a job's queue.
  Capacities capacities_;
  std::map<std::pair<Demand, Demand>, bool> fit_together_;  ///< A master and a unit.
  std::int64_t guessed_ = 0;                                ///< Accepted jobs with no limit, whose durations stand in.
  std::int64_t defaulted_ = 0;                              ///< Accepted jobs that take their queue's limit.
  bool asked_ = false;
};

}  // namespace

std::unique_ptr<Scheduler> make_scheduler(Engine& engine, bool exhaustive, Warnings& warnings) {
  return std::make_unique<BatchScheduler>(engine, exhaustive, warnings);
}

}  // namespace headroom::batch

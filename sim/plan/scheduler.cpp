#include "sim/plan/scheduler.h"

#include "sim/plan/allocator.h"
#include "sim/plan/why.h"

namespace headroom::plan {
namespace {

/// Hands the engine's events to the plan that each concerns, and keeps the plans to the time of day.
class PlanScheduler final : public Scheduler {
 public:
  PlanScheduler(Engine& engine, bool exhaustive, Warnings& warnings)
      : engine_(engine),
        configuration_(engine.scenario(), warnings),
        consumers_(configuration_.consumers.size()),
        destinations_(engine.trace().names.size()) {
    engine.track_hosts();
    engine.track_jobs();
    engine.ledger().pool_partitions();
    room_.assign(configuration_.plans.size() + 1, std::vector<Resources>(engine.cluster().partitions.size()));
    for (HostId host = 0; host < engine.cluster().hosts.size(); ++host) add_room(host, 1);
    for (const ConsumerConfig& each : configuration_.consumers) engine.ledger().add_queue(each.path, each.parent);
    for (const Plan& plan : configuration_.plans) {
      Allocator& allocator = plans_.emplace_back(engine, configuration_, plan, units_, exhaustive);
      for (Consumer& consumer : allocator.state.pools.consumers()) consumers_[consumer.id] = &consumer;
    }
    post_limits();
  }

  void begin_instant() override {
    if (engine_.now() < period_.end) return;
    const bool is_first = period_.end == 0;
    const std::size_t before = std::exchange(period_, configuration_.day.period_at(engine_.now())).index;
    for (Allocator& plan : plans_) {
      if (!is_first && !plan.state.plan.reclaim_on_window_change) note_window_change(plan.state.pools, before);
      plan.state.pools.enter_period(period_.index);
      plan.state.hosts.enter_period(period_.index);
      plan.terms_changed();
    }
    post_limits();
  }

  std::string_view queue_for(JobId job) override {
    const QueueId consumer = destination_of(job).consumer;
    return consumer == kNone ? std::string_view() : configuration_.consumers[consumer].path;
  }

  [[nodiscard]] bool may_use(QueueId queue, HostId host) const override {
    return configuration_.plan_of_host[host] == configuration_.consumers[queue].plan;
  }

  Acceptance submit(JobId id) override {
    const Configuration::Destination& destination = destination_of(id);
    if (!destination.rejection.empty()) return {destination.consumer, destination.rejection};
    Consumer& leaf = *consumers_[destination.consumer];
    for (const StageId stage : engine_.trace().stages_of(id)) groups_.add(stage);
    if (const std::string* rejection = admit(id, leaf)) {
      end_job(id);
      return {leaf.id, *rejection};
    }
    plans_[leaf.config->plan].claims.demand_changed();
    return {leaf.id};
  }

  void ask(JobId /*job*/, std::span<const StageId> stages) override {
    for (const StageId stage : stages) {
      RequestGroup& group = group_of(stage);
      Allocator& plan = change(group);
      plan.state.set_waiting(group, stage, engine_.pending(stage) / group.shape->tasks);
      plan.claims.leaf_changed(*group.leaf);
      if (!plan.reclaimer.is_settling()) plan.claims.work_arrived(*group.leaf);
    }
  }

  void release(TaskId id, const Task& task, Outcome outcome) override {
    const Unit& unit = units_[id];
    Allocator& plan = change(*unit.group);
    if (units_[unit.first].reclaim != nullptr) plan.reclaimer.victim_leaves(unit.first);
    plan.state.release(id, task);
    plan.claims.leaf_changed(*unit.group->leaf);
    if (outcome != Outcome::kPreempted) plan.reclaimer.unit_ended(*unit.group);
    if (outcome == Outcome::kFinished) plan.claims.demand_changed();
  }

  void end_attempt(JobId job) override {
    if (!engine_.has_tasks_left(job) && engine_.master_stage(job) == kNone) return;  // Nothing of it waits.
    for (const StageId stage : engine_.trace().stages_of(job)) {
      RequestGroup& group = group_of(stage);
      if (plan_of(group).state.set_waiting(group, stage, 0) > 0) change(group).reclaimer.review(group);
    }
  }

  void end_job(JobId job) override {
    for (const StageId stage : engine_.trace().stages_of(job)) groups_.remove(stage);
  }

  void host_changed(HostId host, HostStatus from, HostStatus to) override {
    const HostTransition change(from, to);
    add_room(host, change.capacity);
    if (configuration_.plan_of_host[host] != kNone) {
      Allocator& plan = plans_[configuration_.plan_of_host[host]];
      if (change.open < 0) plan.reclaimer.host_goes_down(host);
      if (change.open != 0) plan.state.hosts.close(host, -change.open);
      if (change.capacity != 0) plan.state.pools.add_host(host, change.capacity);
      plan.terms_changed();
    }
    post_limits();
  }

  void schedule() override {
    for (Allocator& plan : plans_) plan.schedule();
  }

  Time next_wake(Time /*horizon*/) override {
    Time wake = period_.end;
    for (const Allocator& plan : plans_) wake = std::min(wake, plan.next_wake());
    return wake;
  }

  /// The timelines show each window's terms, with jobs or without. Before the first there is nothing to show.
  [[nodiscard]] Time next_idle_wake() const override { return engine_.result().tasks > 0 ? period_.end : kNever; }

  /// Work may wait for a grace to run out, and for its window to come round, though the clocks change meanwhile.
  [[nodiscard]] Time patience() const override {
    const Time grace = std::ranges::max(configuration_.consumers, {}, &ConsumerConfig::reclaim_grace).reclaim_grace;
    const Time round = (configuration_.day.is_weekly() ? 7 * kDay : kDay) + kHour;
    return std::max(Scheduler::patience(), 3 * grace) + (configuration_.day.periods() > 1 ? round : 0);
  }

  [[nodiscard]] Cause cause(StageId stage) const override { return why(stage).cause(); }

  [[nodiscard]] Refusal refusal(StageId stage) const override { return why(stage).refusal(); }

  [[nodiscard]] Refusal why_not_preempting(StageId stage) const override { return why(stage).not_reclaiming(); }

  [[nodiscard]] std::vector<Setting> why_preemptable(QueueId queue) const override {
    return {configuration_.setting(queue, "owned", period_.index)};
  }

  [[nodiscard]] UsedCapacity used_capacity(QueueId queue, PartitionId partition) const override {
    const ConsumerConfig& consumer = configuration_.consumers[queue];
    const QueueState own = engine_.ledger().state(queue, partition);
    const QueueState whole =
        engine_.ledger().state(queue == kRootQueue ? queue : configuration_.plans[consumer.plan].top, partition);
    return {largest_share(own.used, own.guarantee), largest_share(own.used, whole.guarantee)};
  }

 private:
  const Configuration::Destination& destination_of(JobId job) {
    const NameId asked = engine_.trace().jobs[job].queue;
    if (!destinations_[asked]) destinations_[asked] = configuration_.find(engine_.trace().names[asked]);
    return *destinations_[asked];
  }

  /// Announces the job's shapes. Returns why the job can never run, or null.
  const std::string* admit(JobId job, Consumer& leaf) {
    State& state = plans_[leaf.config->plan].state;
    StageId master = kNone;
    for (const StageId stage : engine_.trace().stages_of(job)) {
      auto& [group, rejection] = state.admission.decide(leaf, engine_.trace().stages[stage]);
      if (!rejection.empty()) return &rejection;
      groups_[stage] = &group;
      if (group.shape->is_master) master = stage;
      state.hosts.expect(group.shape->size);
      state.pools.expect(*group.shape);
      engine_.grant(stage, group.shape->size);
    }
    return master == kNone ? nullptr : admit_master(job, master);
  }

  /// Gives the master its group. Returns why one of the job's units could never run beside it, or null.
  const std::string* admit_master(JobId job, StageId master) {
    Consumer& leaf = *group_of(master).leaf;
    const Shape& shape = *group_of(master).shape;
    Admission& admission = plans_[leaf.config->plan].state.admission;
    std::vector<std::uint32_t> units;
    for (const StageId stage : engine_.trace().stages_of(job)) {
      if (stage == master) continue;
      const std::string& rejection = admission.decide_together(leaf, shape, *group_of(stage).shape);
      if (!rejection.empty()) return &rejection;
      units.push_back(group_of(stage).shape->id);
    }
    groups_[master] = &admission.group_of_masters(leaf, shape, std::move(units));
    return nullptr;
  }

  void note_window_change(Pools& pools, std::size_t before) const {
    for (Consumer& consumer : pools.consumers()) {
      const ConsumerConfig& config = *consumer.config;
      if (config.terms[before] == config.terms[period_.index] && config.hosts[before] == config.hosts[period_.index])
        continue;
      consumer.changed_at = engine_.now();
    }
  }

  [[nodiscard]] RequestGroup& group_of(StageId stage) const { return *groups_[stage]; }
  Allocator& plan_of(const RequestGroup& group) { return plans_[group.leaf->config->plan]; }

  [[nodiscard]] Why why(StageId stage) const {
    const RequestGroup& group = group_of(stage);
    const Allocator& plan = plans_[group.leaf->config->plan];
    return {plan.state, plan.claims, configuration_, period_.index, group, stage};
  }

  Allocator& change(const RequestGroup& group) {
    Allocator& plan = plan_of(group);
    plan.changed = true;
    return plan;
  }

  void add_room(HostId host, std::int64_t sign) {
    const std::uint32_t plan = configuration_.plan_of_host[host];
    if (plan == kNone) return;
    for (auto* room : {&room_[plan], &room_.back()})
      (*room)[engine_.partition_of(host)] += configuration_.host_sizes[host] * sign;
  }

  /// A consumer's guarantee is what it owns, and its maximum the lowest limit on the way up.
  void post_limits() {
    Resources all{};
    std::vector<Resources> maxima(consumers_.size());
    for (Allocator& plan : plans_) {
      const Resources& capacity = plan.state.pools.capacity();
      all += capacity;
      for (const Consumer& consumer : plan.state.pools.consumers()) {
        const Resources& above = consumer.parent == nullptr ? capacity : maxima[consumer.parent->id];
        maxima[consumer.id] = lowest(above, consumer.terms.limit);
        engine_.ledger().set_limits(consumer.id, room_[consumer.config->plan],
                                    consumer.parent == nullptr ? capacity : consumer.terms.owned, maxima[consumer.id]);
      }
    }
    engine_.ledger().set_limits(kRootQueue, room_.back(), all, all);
  }

  Engine& engine_;
  Configuration configuration_;
  Day::Period period_{.end = 0};
  std::vector<std::vector<Resources>> room_;  ///< By plan, then for all plans: what is up in each partition.
  LiveRecords<RequestGroup*> groups_{engine_.trace().stages.size()};  ///< By stage.
  std::vector<Unit> units_;
  std::deque<Allocator> plans_;
  std::vector<Consumer*> consumers_;                                     ///< By QueueId; root has none.
  std::vector<std::optional<Configuration::Destination>> destinations_;  ///< By the name of a job's queue.
};

}  // namespace

std::unique_ptr<Scheduler> make_scheduler(Engine& engine, bool exhaustive, Warnings& warnings) {
  return std::make_unique<PlanScheduler>(engine, exhaustive, warnings);
}

}  // namespace headroom::plan

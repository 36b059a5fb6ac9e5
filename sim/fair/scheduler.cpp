#include "sim/fair/scheduler.h"

#include "sim/fair/node_update.h"
#include "sim/fair/queues.h"
#include "sim/fair/routing/admission.h"
#include "sim/fair/update.h"
#include "sim/fair/why.h"
#include "sim/yarn/describe_run.h"
#include "sim/yarn/heartbeats.h"

namespace headroom::fair {
namespace {

/// Turns the engine's events into Hadoop's steps.
template <std::size_t W>
class FairScheduler final : public Scheduler {
 public:
  FairScheduler(Engine& engine, std::unique_ptr<Configuration> configuration, bool exhaustive)
      : configuration_(std::move(configuration)),
        admission_(*configuration_, engine.scenario()),
        state_(engine, *configuration_, exhaustive),
        queues_(state_),
        update_(state_),
        victims_(state_),
        starvation_(state_, victims_),
        node_update_(state_),
        heartbeats_(state_, node_update_, state_.settings.heartbeat_interval) {
    update_.run(true);
  }

  void begin_instant() override {
    heartbeats_.begin_instant();
    if (next_tick_ >= now()) return;
    next_tick_ = round_up(now(), state_.settings.update_interval);
    starvation_.skip_to(next_tick_ - state_.settings.update_interval);
  }

  std::string_view queue_for(JobId job) override { return admission_.path_for(job); }

  Acceptance submit(JobId job) override {
    const Verdict& verdict = admission_.decide(job, widened(state_.total()));
    queues_.add_created(verdict.created);
    if (verdict.rejection.empty()) {
      App<W>& app = state_.add_app(job, verdict.queue, verdict.requests);
      app.leaf = &state_.queues[verdict.queue];
      queues_.count_job(*app.leaf, 1);
    }
    return {verdict.queue, verdict.rejection};
  }

  void begin_attempt(JobId job) override {
    App<W>& app = state_.app(job);
    state_.begin_attempt(app);
    app.own_share = app.fair_debt = {};
    app.weight = state_.settings.size_based_weight ? 0 : 1;
    app.served_at = now();
    app.next_check = 0;
    app.lives = true;
    app.awaits_master = state_.engine.master_stage(job) != kNone;
    if (state_.running_apps.enter(job, app.queue)) make_runnable(app);
  }

  void ask(JobId /*job*/, std::span<const StageId> stages) override {
    for (const StageId stage : stages) state_.set_pending(state_.request(stage), state_.engine.pending(stage));
  }

  void release(TaskId id, const Task& task, Outcome outcome) override {
    if (state_.settings.preemption && state_.containers()[id].warned != kNever)
      state_.app(task.job).marked -= state_.containers()[id].request->size;
    state_.end_container(task);
    if (outcome == Outcome::kFinished) heartbeats_.add_extra(task.host);
  }

  void end_attempt(JobId job) override {
    App<W>& app = state_.app(job);
    state_.end_attempt(app);
    app.lives = false;
    app.leaf->minimum_debtors -= std::exchange(app.minimum_debt, {}).is_zero() ? 0 : 1;
    list_job(state_, app);  // Now, as its record may go to a job of another leaf.
    update_.attempt_ended(app);
    if (app.phase == Phase::kActive) {
      app.leaf->runnable.erase(app.leaf->runnable.iterator_to(app));
      state_.count_weight(app, -1);
    }
    const std::vector<JobId> freed = state_.running_apps.leave(job, app.queue);
    update_.runnable_changed(*app.leaf);
    for (const JobId other : freed) make_runnable(state_.app(other));
  }

  void end_job(JobId job) override {
    queues_.count_job(*state_.app(job).leaf, -1);
    state_.remove_app(job);
  }

  void host_changed(HostId host, HostStatus from, HostStatus to) override {
    const HostTransition transition(from, to);
    state_.change_host(host, transition);
    state_.claim_count -= std::ssize(std::exchange(state_.claims[host], {}));
    queues_.resize();
    cluster_changed_ |= transition.capacity != 0;
  }

  void schedule() override {
    queues_.remove_empty();
    const bool is_tick = now() == next_tick_;
    if (is_tick) next_tick_ += state_.settings.update_interval;
    if (is_tick || cluster_changed_) {
      update_.run(std::exchange(cluster_changed_, false));
      starvation_.check();
    }
    if (victims_.next_kill() <= now()) victims_.kill_those_due();
    heartbeats_.run();
  }

  Time next_wake(Time horizon) override {
    const bool needs_update =
        next_tick_ < horizon && (state_.exhaustive || update_.is_needed() || starvation_.is_needed());
    const Time own = std::min({needs_update ? next_tick_ : kNever, victims_.next_kill(), queues_.next_removal()});
    return std::min(own, heartbeats_.next_wake(std::min(horizon, own)));
  }

  /// The last job's queues lose their shares at the next update.
  [[nodiscard]] Time next_idle_wake() const override {
    return std::min(state_.root().leads_to_dividing ? next_tick_ : kNever, queues_.next_removal());
  }

  void end_run() override { state_.rate.end_run(); }

  [[nodiscard]] Cause cause(StageId stage) const override { return Inquiry<W>(state_, stage).cause(); }
  [[nodiscard]] Refusal refusal(StageId stage) const override { return Inquiry<W>(state_, stage).refusal(); }
  [[nodiscard]] Refusal why_not_preempting(StageId stage) const override {
    return Inquiry<W>(state_, stage).why_not_preempting(starvation_);
  }
  [[nodiscard]] std::vector<Setting> why_preemptable(QueueId queue) const override {
    return {configuration_->setting(queue, "allowPreemptionFrom")};
  }

  [[nodiscard]] UsedCapacity used_capacity(QueueId queue, PartitionId partition) const override {
    const headroom::QueueState figures = state_.engine.ledger().state(queue, partition);
    Resources used = figures.used;
    used -= figures.reserved;
    return {largest_share(used, figures.guarantee), largest_share(used, state_.resources(state_.total(partition)))};
  }

 private:
  [[nodiscard]] Time now() const { return state_.engine.now(); }

  void make_runnable(App<W>& app) {
    state_.set_phase(app, Phase::kActive);
    app.leaf->runnable.insert(app.leaf->runnable.end(), app);
    state_.count_weight(app, 1);
    app.first_update = state_.updates + 1;
    state_.relist(app);
    update_.runnable_changed(*app.leaf);
  }

  std::unique_ptr<Configuration> configuration_;
  Admission admission_;
  State<W> state_;
  Queues<W> queues_;
  Update<W> update_;
  Victims<W> victims_;
  Starvation<W> starvation_;
  NodeUpdate<W> node_update_;
  yarn::Heartbeats<State<W>, NodeUpdate<W>> heartbeats_;
  Time next_tick_ = 0;  ///< Of the clock that updates keep to. It has yet to be simulated or skipped.
  bool cluster_changed_ = false;
};

}  // namespace

std::unique_ptr<Scheduler> make_scheduler(Engine& engine, bool exhaustive, Warnings& warnings) {
  auto configuration = std::make_unique<Configuration>(engine.scenario(), warnings);
  yarn::describe_resources(engine, configuration->settings);
  if (engine.trace().has(StageKind::kGang))
    engine.note("Hadoop has no gangs. Each gang here took all of its containers at one heartbeat.");
  if (configuration->settings.calculator.types() == yarn::kNarrow)
    return std::make_unique<FairScheduler<yarn::kNarrow>>(engine, std::move(configuration), exhaustive);
  return std::make_unique<FairScheduler<yarn::kWide>>(engine, std::move(configuration), exhaustive);
}

}  // namespace headroom::fair

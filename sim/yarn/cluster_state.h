#pragma once

#include <memory>
#include <utility>

#include "sim/engine/engine.h"
#include "sim/placement/hosts.h"
#include "sim/yarn/allocation_rate.h"
#include "sim/yarn/allocation_sizes.h"
#include "sim/yarn/host_set.h"
#include "sim/yarn/partition_spans.h"
#include "sim/yarn/records.h"

namespace headroom::yarn {

struct StateOptions {
  bool exhaustive = false;
  bool lists_containers = false;  ///< Only preemption needs that.
  WideAmount least_free;          ///< A host with less free is offered to no queue.
};

/// The hosts, jobs, requests, containers and reservations, as AbstractYarnScheduler keeps them. It checks no limit. It
/// alone posts their use to the ledger and counts changes, and it tells the scheduler's `State`, which derives from it:
///
///     on_pending(request, tasks)              so many more tasks are pending, or fewer
///     on_asking(request, 1 or -1)             the request has come to have tasks pending, or ceased to
///     on_running(request, partition, 1 or -1) a container has started or ended
///     on_reserved(request, partition, 1 or -1) a reservation has been made or has ended
///     on_charged(app, partition, amount)      its containers and reservations together hold so much more, or less
template <typename Records>
class ClusterState {
 public:
  static constexpr std::size_t kWidth = Records::kWidth;
  using Amount = yarn::Amount<kWidth>;
  using App = Records::App;
  using Request = Records::Request;
  using Container = yarn::Container<Records>;
  using Host = HostState<Records>;

  ClusterState(Engine& engine, const Settings& settings, const StateOptions& options)
      : engine(engine),
        types(settings.types),
        calculator(settings.calculator.dominant(), settings.calculator.types()),
        exhaustive(options.exhaustive),
        spans(engine.cluster()),
        rate(engine, settings),
        lists_containers_(options.lists_containers),
        least_free_(narrowed<kWidth>(options.least_free)),
        totals_(engine.cluster().partitions.size()),
        hosts_up_(engine.cluster().hosts.size()),
        apps_(engine.trace().jobs.size()),
        members_(totals_.size(), HostSet(hosts_up_)),
        open_(members_),
        ready_(hosts_up_),
        changes_only_for_(totals_.size()) {
    for (HostId id = 0; id < hosts_up_; ++id) {
      const Amount size = narrowed<kWidth>(types.supply(engine.cluster().hosts[id].size));
      hosts_.push_back({.free = size, .partition = engine.partition_of(id), .size = size});
      members_[hosts_[id].partition].set(id, true);
      count_in_totals(hosts_[id], 1);
      update_sets(id);
    }
  }

  /// Rises with all that could make a heartbeat or a preemption round end otherwise than the last one did.
  [[nodiscard]] std::uint64_t changes() const { return changes_; }
  /// The same for the heartbeats of one partition. A container under a label counts for that label alone. When a job
  /// comes, goes or asks, the scheduler must `wake` each label whose heartbeats that may alter.
  [[nodiscard]] std::uint64_t changes(PartitionId partition) const {
    return changes_ - changes_for_one_ + changes_only_for_[partition];
  }
  void wake(PartitionId partition) {
    ++changes_;
    ++changes_for_one_;
    ++changes_only_for_[partition];
  }
  void wake_all_partitions() { ++changes_; }
  /// Of what is asked or held there. Any label may lend to the default partition, and the rate's limit stops all.
  void count_change(PartitionId partition) {
    partition == kDefaultPartition || rate.at_limit() ? wake_all_partitions() : wake(partition);
  }
  [[nodiscard]] std::uint64_t share_changes() const { return share_changes_; }
  /// The scheduler has worked out the queues' shares anew.
  void shares_changed() { share_changes_ = ++changes_; }
  [[nodiscard]] Resources resources(const Amount& amount) const { return types.resources(widened(amount)); }

  // Hosts.

  [[nodiscard]] const std::vector<Host>& hosts() const { return hosts_; }
  [[nodiscard]] const Host& host(HostId id) const { return hosts_[id]; }
  [[nodiscard]] std::uint32_t hosts_up() const { return hosts_up_; }
  [[nodiscard]] PartitionId partitions() const { return static_cast<PartitionId>(totals_.size()); }
  /// The sum of the hosts that are not down.
  [[nodiscard]] const Amount& total() const { return total_; }
  [[nodiscard]] const Amount& total(PartitionId partition) const { return totals_[partition]; }
  [[nodiscard]] Totals totals() const {
    Totals wide{widened(total_)};
    for (const Amount& total : totals_) wide.partitions.push_back(widened(total));
    return wide;
  }
  [[nodiscard]] const HostSet& members(PartitionId partition) const { return members_[partition]; }
  /// The hosts that are up and unreserved, and have `least_free`.
  [[nodiscard]] const HostSet& open(PartitionId partition) const { return open_[partition]; }
  /// The reserved hosts whose request fits now, or is no longer wanted.
  [[nodiscard]] const HostSet& ready() const { return ready_; }

  void change_host(HostId id, HostTransition transition) {
    Host& host = hosts_[id];
    if (host.reserved()) drop_reservation(id);
    if (transition.open != 0) host.up = transition.open > 0;
    hosts_up_ += transition.open;
    count_in_totals(host, transition.capacity);
    update_sets(id);
    wake_all_partitions();
  }

  // Jobs and their requests.

  [[nodiscard]] App& app(JobId job) const { return *apps_[job]; }
  [[nodiscard]] std::int64_t live_apps() const { return live_apps_; }
  [[nodiscard]] Request& request(StageId stage) const { return app(engine.trace().stages[stage].job).request(stage); }

  /// `requests` has one for each stage. The App may be that of a job that has ended, with its counts back at zero.
  App& add_app(JobId job, QueueId queue, std::span<const RoundedRequest> requests) {
    if (spare_apps_.empty()) spare_apps_.push_back(std::make_unique<App>());
    App& app = *(apps_.add(job) = std::move(spare_apps_.back()));
    spare_apps_.pop_back();
    ++live_apps_;
    app.job = job;
    app.first_stage = engine.trace().jobs[job].stages.first;
    app.queue = queue;
    app.in.resize(partitions());
    app.requests.clear();
    for (const RoundedRequest& rounded : requests) add_request(app, rounded);
    return app;
  }

  void remove_app(JobId job) {
    spare_apps_.push_back(std::move(apps_[job]));
    apps_.remove(job);
    --live_apps_;
  }

  void begin_attempt(App& app) {
    app.started = ++attempts_;
    app.containers = 0;
    for (Request& request : app.requests) request.missed = 0;
    set_phase(app, Phase::kHeld);
  }

  void set_phase(App& app, Phase phase) {
    app.phase = phase;
    wake(kDefaultPartition);
  }

  /// Its containers have ended already.
  void end_attempt(App& app) {
    for (const Request* request : app.reserving()) {
      while (!request->reserved.empty()) drop_reservation(request->reserved.front());
    }
    while (!app.asking.empty()) set_pending(*app.asking.back(), 0);
    wake(kDefaultPartition);
  }

  void set_pending(Request& request, std::int32_t pending) {
    const std::int32_t more = pending - request.pending;
    if (more == 0) return;
    add_pending(request, more);
    post(request, request.partition, {.pending = more});
  }

  void set_missed(Request& request, std::uint32_t missed) {
    if (std::exchange(request.missed, missed) != missed) wake_all_partitions();
  }

  // Containers. They can be looked at only if they are listed.

  /// Good until the next container starts.
  [[nodiscard]] const std::vector<Container>& containers() const { return containers_; }
  [[nodiscard]] bool runs(const Started& started) const { return engine.task(started.task).ticket == started.ticket; }
  [[nodiscard]] PartitionId partition_of(const Container& container) const { return hosts_[container.host].partition; }

  /// In the order they started. The engine must track hosts.
  [[nodiscard]] std::vector<const Container*> containers_on(HostId host) const {
    std::vector<const Container*> found;
    for (TaskId task = engine.first_task_on(host); task != kNone; task = engine.task(task).on_host.after) {
      found.push_back(&containers_[task]);
    }
    return found;
  }

  /// With `unreserve`, the request gives up its oldest reservation for the container.
  void start_container(Request& request, HostId host, bool unreserve = false) {
    launch(request, host, ++request.app->containers, false);
    if (unreserve) drop_reservation(request.reserved.front());
    charge(request, hosts_[host].partition, 1);
  }

  void end_container(const Task& task) {
    Request& request = app(task.job).request(task.stage);
    const PartitionId partition = hosts_[task.host].partition;
    if (lists_containers_) unlist_container(request);
    count_running(request, task.host, -1);
    charge(request, partition, -1);
    post(request, partition, {.used = -1});
  }

  void set_warned(const Container& victim) {
    (victim.is_reservation() ? hosts_[victim.host].reservation : containers_[victim.task]).warned = engine.now();
  }

  // Reservations.

  void reserve(Request& request, HostId host) {
    const PartitionId partition = hosts_[host].partition;
    place_reservation({.request = &request, .number = ++request.app->containers}, host, engine.now(), false);
    count_reserved(request, partition, 1);
    charge(request, partition, 1);
    post(request, partition, {.used = 1, .reserved = 1});
  }

  void start_reserved(HostId host) {
    const Container reservation = lift_reservation(host);
    count_reserved(*reservation.request, hosts_[host].partition, -1);
    launch(*reservation.request, host, reservation.number, true);
  }

  /// A heartbeat has found no room for it. A regular one is no change, as those can be counted by the clock.
  void keep_reservation(HostId host, bool regular) {
    update_sets(host);
    if (!regular) wake_all_partitions();
  }

  void drop_reservation(HostId host) {
    const PartitionId partition = hosts_[host].partition;
    Request& request = *lift_reservation(host).request;
    count_reserved(request, partition, -1);
    charge(request, partition, -1);
    post(request, partition, {.used = -1, .reserved = -1});
  }

  /// Within one partition.
  void move_reservation(HostId from, HostId to) {
    place_reservation(lift_reservation(from), to, hosts_[from].reserved_at, true);
    wake_all_partitions();
  }

  Engine& engine;
  const Types& types;
  const Calculator<kWidth> calculator;
  const bool exhaustive;  ///< Every shortcut of Headroom's is off.
  const PartitionSpans spans;
  Tick position;  ///< Earlier heartbeats are past.
  AllocationRate rate;

 private:
  static constexpr std::int32_t kFewContainers = 32;

  auto& scheduler() { return static_cast<Records::State&>(*this); }

  void post(const Request& request, PartitionId partition, const Ledger::Posting& posting) {
    engine.ledger().post(request.app->queue, partition, request.posted, posting);
  }

  void count_in_totals(const Host& host, std::int32_t count) {
    total_ += host.size * count;
    totals_[host.partition] += host.size * count;
  }

  void update_sets(HostId id) {
    const Host& host = hosts_[id];
    const Request* waiting = host.reservation.request;
    open_[host.partition].set(id, host.up && waiting == nullptr && calculator.fits(least_free_, host.free));
    ready_.set(id, waiting != nullptr && (waiting->pending == 0 || calculator.fits(waiting->size, host.free)));
  }

  void add_request(App& app, const RoundedRequest& rounded) {
    Request& request = app.requests.emplace_back();
    request.app = &app;
    request.stage = app.first_stage + app.requests.size() - 1;
    const StageKind kind = engine.trace().stages[request.stage].kind;
    request.priority = kind == StageKind::kMaster ? 0 : app.requests.size();
    request.gang = kind == StageKind::kGang;
    request.partition = rounded.partition;
    request.size = narrowed<kWidth>(rounded.size);
    request.posted = types.resources(rounded.size);
    engine.grant(request.stage, request.posted);
  }

  void add_pending(Request& request, std::int32_t tasks) {
    if (request.pending == 0) begin_asking(request);
    request.pending += tasks;
    scheduler().on_pending(request, tasks);
    if (request.pending == 0) stop_asking(request);
    count_change(request.partition);
  }

  [[gnu::noinline]] void begin_asking(Request& request) {
    auto& asking = request.app->asking;
    asking.insert(std::ranges::upper_bound(asking, request.priority, {}, &Request::priority), &request);
    scheduler().on_asking(request, 1);
    wake(kDefaultPartition);
  }

  [[gnu::noinline]] void stop_asking(Request& request) {
    auto& asking = request.app->asking;
    asking.erase(std::ranges::find(asking, &request));
    scheduler().on_asking(request, -1);
    wake(kDefaultPartition);
    for (const HostId spare : request.reserved) ready_.set(spare, true);
  }

  void charge(const Request& request, PartitionId partition, std::int32_t count) {
    scheduler().on_charged(*request.app, partition, request.size * count);
    count_change(partition);
  }

  void count_running(Request& request, HostId id, std::int32_t count) {
    Host& host = hosts_[id];
    const Amount amount = request.size * count;
    host.free -= amount;
    update_sets(id);
    if (request.is_master()) host.masters += amount;
    request.app->in[host.partition].used += amount;
    scheduler().on_running(request, host.partition, count);
  }

  void count_reserved(Request& request, PartitionId partition, std::int32_t count) {
    request.app->in[partition].reserved += request.size * count;
    scheduler().on_reserved(request, partition, count);
    wake_all_partitions();
  }

  /// Runs one of the request's pending tasks. If it was `reserved`, its queue holds the room already.
  void launch(Request& request, HostId host, std::uint32_t number, bool reserved) {
    add_pending(request, -1);
    count_running(request, host, 1);
    const PartitionId partition = hosts_[host].partition;
    const bool borrows = request.partition != partition;
    post(request, partition, {.used = reserved ? 0 : 1, .reserved = reserved ? -1 : 0, .pending = borrows ? 0 : -1});
    if (borrows) post(request, request.partition, {.pending = -1});
    const TaskId task = engine.start(request.stage, host);
    if (lists_containers_) list_container({.request = &request, .number = number, .host = host, .task = task});
  }

  /// One that was reserved first has an older number than those that started meanwhile.
  void list_container(const Container& container) {
    if (container.task == containers_.size()) containers_.emplace_back();
    containers_[container.task] = container;
    std::vector<Started>& started = container.request->started;
    if (started.empty()) started.reserve(std::min(container.request->pending + 1, kFewContainers));
    const auto is_older = [&](const Started& each) { return each.number < container.number; };
    started.insert(std::find_if(started.rbegin(), started.rend(), is_older).base(),
                   {container.task, engine.task(container.task).ticket, container.number});
    ++container.request->running;
  }

  /// To look for the one that ends would miss the cache, so those that have ended are swept out once they are most.
  void unlist_container(Request& request) {
    if (--request.running == 0) request.started.clear();
    if (std::ssize(request.started) > 2 * request.running + kFewContainers)
      std::erase_if(request.started, [&](const Started& each) { return !runs(each); });
  }

  Container lift_reservation(HostId host) {
    const Container reservation = std::exchange(hosts_[host].reservation, {});
    std::vector<HostId>& reserved = reservation.request->reserved;
    reserved.erase(std::ranges::find(reserved, host));
    update_sets(host);
    return reservation;
  }

  void place_reservation(Container reservation, HostId id, Time since, bool moved) {
    reservation.host = id;
    reservation.request->reserved.push_back(id);
    hosts_[id].reservation = reservation;
    hosts_[id].reserved_at = since;
    hosts_[id].reservation_moved = moved;
    update_sets(id);
  }

  const bool lists_containers_;
  const Amount least_free_;
  Amount total_;
  std::vector<Amount> totals_;
  std::uint32_t hosts_up_;
  LiveRecords<std::unique_ptr<App>> apps_;  ///< By JobId, while the job lives.
  std::vector<Container> containers_;       ///< By TaskId.
  std::vector<Host> hosts_;
  std::vector<HostSet> members_;
  std::vector<HostSet> open_;
  HostSet ready_;
  std::vector<std::uint64_t> changes_only_for_;  ///< By partition.
  std::uint64_t changes_for_one_ = 0;            ///< Their sum.
  std::uint64_t changes_ = 1;
  std::uint64_t share_changes_ = 0;
  std::uint64_t attempts_ = 0;
  std::int64_t live_apps_ = 0;
  std::vector<std::unique_ptr<App>> spare_apps_;
};

}  // namespace headroom::yarn

#pragma once

#include <deque>

#include "sim/fair/arithmetic.h"
#include "sim/fair/config/configuration.h"
#include "sim/fair/gang_places.h"
#include "sim/yarn/cluster_state.h"
#include "sim/yarn/running_app_limits.h"

namespace headroom::fair {

/// All that the parts of the scheduler share: YARN's books, the queues, and the claims on hosts.
template <std::size_t W>
struct State : yarn::ClusterState<Records<W>> {
  using Books = yarn::ClusterState<Records<W>>;
  using Books::calculator;
  using Books::engine;
  using Books::total;

  State(Engine& engine, Configuration& configuration, bool exhaustive)
      : Books(engine, configuration.settings,
              {.exhaustive = exhaustive, .lists_containers = configuration.settings.preemption}),
        configuration(configuration),
        running_apps(engine.trace(), settings.running_apps, exhaustive),
        claims(engine.cluster().hosts.size()) {}

  [[nodiscard]] QueueState<W>& root() { return queues.front(); }
  [[nodiscard]] const QueueState<W>& root() const { return queues.front(); }
  [[nodiscard]] Amount<W> idle() const { return total() - root().used; }

  [[nodiscard]] bool anything_is_pending() const { return asking_requests > 0; }

  /// By the calculator of the leaf's policy.
  [[nodiscard]] int compare(const QueueState<W>& leaf, const Amount<W>& one, const Amount<W>& other) const {
    if (leaf.order == Order::kDrf) return calculator.compare(total(), one, other);
    return static_cast<int>(one[kMemory] > other[kMemory]) - static_cast<int>(one[kMemory] < other[kMemory]);
  }
  [[nodiscard]] double size_in(const QueueState<W>& leaf, const Amount<W>& amount) const {
    return size_of(leaf.order, total(), amount);
  }
  [[nodiscard]] bool is_below(const App<W>& app, const Amount<W>& used, const Amount<W>& share) const {
    return size_in(*app.leaf, used) < size_in(*app.leaf, share);
  }

  /// As the last update left it.
  [[nodiscard]] Amount<W> share_of(const App<W>& app) const {
    if (app.leaf->order == Order::kFifo) return app.own_share;
    Amount<W> share;
    if (app.phase != Phase::kActive || app.first_update > updates) return share;
    for (std::size_t type = 0; type < W; ++type) share[type] = yarn::truncate(app.weight * app.leaf->per_weight[type]);
    return share;
  }
  /// FSAppAttempt.isStarved.
  [[nodiscard]] bool is_starved(const App<W>& app) const {
    return is_below(app, app.used, share_of(app)) || !app.minimum_debt.is_zero();
  }

  /// Something has changed that bears on the job's place in its leaf's lists.
  void relist(App<W>& app) {
    if (!std::exchange(app.needs_listing, true)) jobs_to_list.push_back(&app);
  }
  /// The same for a queue and those above it.
  void relist(QueueState<W>& queue) {
    if (!std::exchange(queue.needs_listing, true)) queues_to_list.push_back(&queue);
  }

  /// The job has become runnable with its weight, or with -1 has ceased to be.
  void count_weight(const App<W>& app, std::int32_t jobs) const {
    if (settings.size_based_weight) app.leaf->weights.add(app.weight, jobs);
  }

  /// The next update is to divide the queue's share anew.
  static void redivide(QueueState<W>& queue) {
    queue.needs_dividing = true;
    for (QueueState<W>* each = &queue; !std::exchange(each->leads_to_dividing, true) && each->parent != nullptr;
         each = each->parent)
      each->parent->to_divide.push_back(each);
  }

  // The books call these.
  void on_pending(Request<W>& request, std::int32_t tasks) {
    request.app->pending += request.size * tasks;
    note_demand(*request.app);
  }
  void on_asking(Request<W>& request, std::int32_t count) {
    asking_requests += count;
    relist(*request.app);
  }
  void on_running(Request<W>& request, PartitionId /*partition*/, std::int32_t count) {
    App<W>& app = *request.app;
    const Amount<W> amount = request.size * count;
    app.used += amount;
    for (QueueState<W>* queue = app.leaf; queue != nullptr; queue = queue->parent) queue->used += amount;
    relist(*app.leaf);
    if (request.is_master()) {
      app.leaf->masters += amount;
      app.awaits_master = false;
    }
    if (!app.asking.empty()) relist(app);
    note_demand(app);
  }
  void on_reserved(Request<W>& request, PartitionId /*partition*/, std::int32_t count) {
    request.app->reserved_hosts += count;
    if (may_lapse(request)) reservations_that_may_lapse += count;
    relist(*request.app);
  }
  void on_charged(App<W>& /*app*/, PartitionId /*partition*/, const Amount<W>& /*amount*/) {}

  /// Whether a limit could make a reservation for it void.
  static bool may_lapse(const Request<W>& request) { return request.is_master() || request.app->leaf->is_limited; }

  Configuration& configuration;
  const Settings& settings = configuration.settings;
  /// The least size that reserves a host, and the most hosts that a job may reserve.
  const Amount<W> least_to_reserve =
      calculator.scale(yarn::narrowed<W>(settings.increment), settings.reservation_threshold);
  std::int64_t most_to_reserve = 0;
  std::deque<QueueState<W>> queues;    ///< By QueueId.
  std::vector<QueueState<W>*> leaves;  ///< Those that exist, in the order they were made.
  yarn::RunningAppLimits running_apps;
  std::vector<std::vector<Claim<W>>> claims;  ///< By host, oldest first.
  std::int64_t asking_requests = 0;
  std::int64_t claim_count = 0;
  std::int64_t reservations_that_may_lapse = 0;
  std::uint64_t updates = 0;         ///< Those that were simulated.
  bool cluster_was_resized = false;  ///< Since the lists were last read.
  std::vector<App<W>*> jobs_to_list;
  std::vector<QueueState<W>*> queues_to_list;
  std::vector<App<W>*> to_update;
  mutable GangPlaces<W> gang_places;

 private:
  void note_demand(App<W>& app) {
    if (!std::exchange(app.needs_update, true)) to_update.push_back(&app);
  }
};

}  // namespace headroom::fair

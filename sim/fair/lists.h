#pragma once

// Headroom's own: Hadoop sorts every queue and job for each container, where these lists follow what changes.

#include "sim/fair/order.h"
#include "sim/fair/state.h"

namespace headroom::fair {

/// FSAppAttempt.reserve's own conditions, without those that depend on the host and on the job's share.
template <std::size_t W>
bool may_reserve_if_starved(const State<W>& state, const Request<W>& request) {
  const App<W>& app = *request.app;
  return app.reserved_hosts < state.most_to_reserve && !request.gang &&
         state.compare(*app.leaf, request.size, state.least_to_reserve) >= 0;
}

/// Except under `fifo`, these needs hold whatever the job's share becomes.
template <std::size_t W>
Needs<W> needs_of(const State<W>& state, const App<W>& app) {
  auto needs = Needs<W>::of_nobody();
  needs.next_check = app.next_check;
  bool may_reserve = false;
  for (const Request<W>* request : app.asking) {
    needs.least = low(needs.least, request->size);
    may_reserve |= may_reserve_if_starved(state, *request);
  }
  if (!may_reserve) return needs;
  if (app.leaf->order != Order::kFifo && app.minimum_debt.is_zero()) {
    if (app.weight > 0) needs.reserves_above = state.size_in(*app.leaf, app.used) / app.weight;
  } else if (state.is_starved(app)) {
    needs.reserves_above = kAlwaysReserves;
  }
  return needs;
}

/// Of all the jobs below it, at their present shares. Nobody's, if its maximum leaves room for none.
template <std::size_t W>
Needs<W> needs_of(const QueueState<W>& queue) {
  const Needs<W> needs = queue.listed_needs();
  if (!fits(needs.least, queue.maximum - queue.used)) return Needs<W>::of_nobody();
  return {needs.least, queue.lets_reserve(needs) ? kAlwaysReserves : kNeverReserves};
}

template <std::size_t W>
Rank<W> rank_of(const State<W>& state, const QueueState<W>& queue) {
  return {key_of<W>(queue.parent->order, {queue.used, queue.demand, queue.minimum, queue.config->weight}, state.total(),
                    state.calculator.types()),
          queue.rank().tie};
}

template <std::size_t W>
void list_job(State<W>& state, App<W>& app) {
  QueueState<W>& leaf = *app.leaf;
  if (app.lives && app.phase == Phase::kActive && !app.asking.empty() && app.demand != app.used) {
    const SortKey<W> key =
        key_of<W>(leaf.order, {app.used, app.demand, {}, app.weight}, state.total(), state.calculator.types());
    app.list_in(app.awaits_master ? leaf.starting : leaf.asking, {key, app.started}, needs_of(state, app));
    state.relist(leaf);
  } else if (app.is_listed()) {
    app.unlist();
    state.relist(leaf);
  }
}

/// And those above it.
template <std::size_t W>
void list_queue(const State<W>& state, QueueState<W>& lowest) {
  for (QueueState<W>* queue = &lowest; queue->parent != nullptr; queue = queue->parent) {
    queue->reserves_above = queue->listed_needs().reserves_above;
    const Needs<W> needs = needs_of(*queue);
    needs.is_of_nobody() ? queue->unlist() : queue->list_in(queue->parent->asking, rank_of(state, *queue), needs);
  }
}

/// Keys for one size of the cluster do not compare with those for another, so the lists begin anew.
template <std::size_t W>
void unlist_all(State<W>& state) {
  for (QueueState<W>& queue : state.queues) {
    queue.unlist();
    for (App<W>& app : queue.runnable) {
      app.unlist();
      state.relist(app);
    }
  }
}

/// Call it before the lists are read.
template <std::size_t W>
void update_lists(State<W>& state) {
  if (std::exchange(state.cluster_was_resized, false)) unlist_all(state);
  for (App<W>* app : state.jobs_to_list) {
    app->needs_listing = false;
    list_job(state, *app);
  }
  state.jobs_to_list.clear();
  for (QueueState<W>* queue : state.queues_to_list) {
    queue->needs_listing = false;
    list_queue(state, *queue);
  }
  state.queues_to_list.clear();
}

/// Offers a leaf's jobs that ask for something and whose needs are `wanted`, in order, until `visit` returns true.
template <std::size_t W>
void each_in_order(const QueueState<W>& leaf, const auto& wanted, const auto& visit) {
  Listed<W>* starting = leaf.starting.first(wanted);
  Listed<W>* working = leaf.asking.first(wanted);
  while (starting != nullptr || working != nullptr) {
    Listed<W>*& first =
        working == nullptr || (starting != nullptr && starting->rank().precedes(working->rank())) ? starting : working;
    if (visit(static_cast<App<W>&>(*first))) return;
    first = AskingList<W>::next(*first, wanted);
  }
}

}  // namespace headroom::fair

#pragma once

#include "sim/fair/lists.h"
#include "sim/fair/shares.h"

namespace headroom::fair {

/// The demands and the fair shares of FairScheduler.update. It works out only those that can have changed.
template <std::size_t W>
class Update {
 public:
  explicit Update(State<W>& state) : state_(state) {}

  /// Whether an update now would change a demand or a share.
  bool is_needed() {
    auto& jobs = state_.to_update;
    while (!jobs.empty() && demand_now(*jobs.back()) == jobs.back()->demand) {
      jobs.back()->needs_update = false;
      jobs.pop_back();
    }
    return !jobs.empty() || state_.root().leads_to_dividing || !with_ended_jobs_.empty();
  }

  /// A job has become runnable in the leaf, or has ceased to be.
  void runnable_changed(QueueState<W>& leaf) {
    State<W>::redivide(leaf);
    for (QueueState<W>* queue = &leaf; queue->parent != nullptr; queue = queue->parent) {
      if (is_active(*queue) != queue->was_active) State<W>::redivide(*queue->parent);
    }
  }

  /// Its demand counts in its queues' until the next update.
  void attempt_ended(App<W>& app) {
    app.leaf->demand_below -= std::exchange(app.demand, {});
    with_ended_jobs_.push_back(app.leaf);
  }

  void run(bool cluster_changed) {
    for (App<W>* app : state_.to_update) update_demand(*app);
    for (QueueState<W>* leaf : with_ended_jobs_) pass_demand_up(*leaf);
    state_.to_update.clear();
    with_ended_jobs_.clear();
    for (QueueId id = 0; (cluster_changed || state_.exhaustive) && id < state_.queues.size(); ++id) {
      pass_demand_up(state_.queues[id]);
      State<W>::redivide(state_.queues[id]);
    }
    ++state_.updates;
    set_share(state_.root(), state_.total());
    divide_below(state_.root());
    state_.shares_changed();
  }

 private:
  static Amount<W> demand_now(const App<W>& app) { return app.used + app.pending; }

  [[nodiscard]] bool is_active(const QueueState<W>& queue) const { return state_.running_apps.running(queue.id) > 0; }

  void update_demand(App<W>& app) {
    app.needs_update = false;
    const Amount<W> demand = demand_now(app);
    if (demand == app.demand) return;
    app.leaf->demand_below += demand - std::exchange(app.demand, demand);
    pass_demand_up(*app.leaf);
    if (state_.settings.size_based_weight) weigh_by_demand(app);
    if (!app.asking.empty()) state_.relist(app);
  }

  void weigh_by_demand(App<W>& app) {
    const bool is_runnable = app.phase == Phase::kActive;
    if (is_runnable) state_.count_weight(app, -1);
    app.weight = static_cast<float>(std::log1p(static_cast<double>(app.demand[kMemory])) / std::log(2.0));
    if (is_runnable) state_.count_weight(app, 1);
    State<W>::redivide(*app.leaf);
  }

  void pass_demand_up(QueueState<W>& from) {
    for (QueueState<W>* queue = &from; queue != nullptr; queue = queue->parent) {
      const Amount<W> demand = low(queue->demand_below, queue->maximum);
      if (demand == queue->demand) return;
      if (queue->parent != nullptr) queue->parent->demand_below += demand - queue->demand;
      queue->demand = demand;
      if (queue == &from) state_.relist(from);
    }
  }

  void set_share(QueueState<W>& queue, const Amount<W>& share) {
    if (std::exchange(queue.share, share) == share) return;
    queue.shares_equally ? divide_among_jobs(queue) : State<W>::redivide(queue);
    state_.engine.recorder().fair_share(state_.engine.now(), queue.id, state_.resources(share));
  }

  void divide_below(QueueState<W>& queue) {
    if (std::exchange(queue.needs_dividing, false))
      queue.config->leaf ? divide_among_jobs(queue) : divide_among_children(queue);
    for (QueueState<W>* child : queue.to_divide) divide_below(*child);
    queue.to_divide.clear();
    queue.leads_to_dividing = false;
  }

  [[nodiscard]] std::size_t types_of(const QueueState<W>& queue) const {
    return types_divided(queue.order, state_.calculator.types());
  }

  /// Gives each kind of child its share in `shares_`.
  void divide_among_kinds(const QueueState<W>& parent) {
    shares_.assign(parent.kinds.size(), {});
    for (std::size_t type = 0; type < types_of(parent); ++type) {
      sharers_.clear();
      for (const QueueState<W>* one : parent.kinds)
        sharers_.push_back({one->config->weight, one->minimum[type], one->maximum[type], active_[sharers_.size()]});
      divide(parent.share[type], sharers_);
      for (std::size_t at = 0; at < sharers_.size(); ++at) shares_[at][type] = sharers_[at].share;
    }
  }

  /// A child with no runnable job gets nothing.
  void divide_among_children(QueueState<W>& parent) {
    active_.assign(parent.kinds.size(), 0);
    for (QueueState<W>* child : parent.children) {
      child->was_active = is_active(*child);
      active_[child->kind] += child->was_active ? 1 : 0;
    }
    divide_among_kinds(parent);
    for (QueueState<W>* child : parent.children)
      set_share(*child, child->was_active ? shares_[child->kind] : Amount<W>{});
  }

  /// Under `fifo` the oldest job gets it all, and the others keep what they had.
  void divide_among_jobs(QueueState<W>& leaf) {
    if (leaf.runnable.empty()) return;
    if (leaf.order == Order::kFifo) return set_share(*leaf.runnable.begin(), leaf.share);
    const bool could_reserve = leaf.reserves_above < leaf.per_weight_size;
    for (std::size_t type = 0; type < types_of(leaf); ++type) {
      leaf.per_weight[type] = leaf.shares_equally
                                  ? static_cast<double>(equal_share(leaf.share[type], std::ssize(leaf.runnable)))
                                  : leaf.weights.per_weight(leaf.share[type]);
    }
    leaf.per_weight_size = size_of(leaf.order, state_.total(), leaf.per_weight);
    if (!leaf.shares_equally) leaf.per_weight_size *= 1 + kRoundingMargin;
    if ((leaf.reserves_above < leaf.per_weight_size) != could_reserve) state_.relist(leaf);
  }

  void set_share(App<W>& app, const Amount<W>& share) {
    const Amount<W> old = std::exchange(app.own_share, share);
    if (old != share && state_.is_below(app, app.used, old) != state_.is_below(app, app.used, share))
      state_.relist(app);
  }

  State<W>& state_;
  std::vector<QueueState<W>*> with_ended_jobs_;
  // Only to spare allocations.
  std::vector<std::int64_t> active_;  ///< By kind of child.
  std::vector<Sharer> sharers_;
  std::vector<Amount<W>> shares_;
};

}  // namespace headroom::fair

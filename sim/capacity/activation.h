#pragma once

// The limits on masters, which a job must pass before it is served.

#include <optional>

#include "sim/capacity/config/leaf_limits.h"
#include "sim/capacity/job_order.h"
#include "sim/capacity/queue_order.h"
#include "sim/capacity/state.h"
#include "sim/capacity/user_limit.h"

namespace headroom::capacity {

/// Whether one more master passes a limit, and the numbers that say so.
template <std::size_t W>
struct MasterCheck {
  bool passes;
  Amount<W> held;
  Amount<W> limit;
};

template <std::size_t W>
void count_jobs(Leaf<W>& leaf, User<W>& user, std::int32_t waiting, std::int32_t active) {
  const auto only_waits = [&] { return user.waiting > 0 && user.active == 0 ? 1 : 0; };
  leaf.waiters -= only_waits();
  user.waiting += waiting;
  user.active += active;
  leaf.waiters += only_waits();
}

template <std::size_t W>
std::size_t master_shape_of(Leaf<W>& leaf, const Master<W>& master) {
  const auto found = std::ranges::find(leaf.master_shapes, master, &Leaf<W>::MasterShape::master);
  const std::size_t index = found - leaf.master_shapes.begin();
  if (found == leaf.master_shapes.end()) leaf.master_shapes.push_back({master});
  return index;
}

template <std::size_t W>
Amount<W> leaf_master_limit(const State<W>& state, const Leaf<W>& leaf, PartitionId partition) {
  return master_budget(state.calculator, state.step, leaf.config->shares[partition], partition, leaf.stale.limit);
}

/// A leaf always takes one master, so that limits that are too low cannot shut it altogether.
template <std::size_t W>
MasterCheck<W> check_masters(const State<W>& state, const Leaf<W>& leaf, const Master<W>& master, const Amount<W>& held,
                             const Amount<W>& limit) {
  const bool first = leaf.active.empty() || state.compare(leaf.in[master.partition].masters, {}) <= 0;
  return {first || master.size.is_zero() || state.calculator.fits(held + master.size, limit), held, limit};
}

template <std::size_t W>
bool leaf_takes_any(const State<W>& state, const Leaf<W>& leaf) {
  return std::ranges::any_of(leaf.master_shapes, [&](const typename Leaf<W>::MasterShape& shape) {
    return shape.waiting > 0 && check_leaf_masters(state, leaf, shape.master).passes;
  });
}

template <std::size_t W>
void activate(State<W>& state, App<W>& app) {
  Leaf<W>& leaf = *app.leaf;
  --leaf.master_shapes[master_shape_of(leaf, app.master)].waiting;
  count_jobs(leaf, *app.user, -1, 1);
  leaf.in[app.master.partition].masters += app.master.size;
  app.user->in[app.master.partition].masters += app.master.size;
  state.set_phase(app, Phase::kActive);
  join_active(app);
}

template <std::size_t W>
MasterCheck<W> check_leaf_masters(const State<W>& state, const Leaf<W>& leaf, const Master<W>& master) {
  return check_masters(state, leaf, master, leaf.in[master.partition].masters,
                       leaf_master_limit(state, leaf, master.partition));
}

template <std::size_t W>
MasterCheck<W> check_user_masters(const State<W>& state, const App<W>& app, const Amount<W>& limit) {
  return check_masters(state, *app.leaf, app.master, app.user->in[app.master.partition].masters, limit);
}

/// AbstractLeafQueue.getUserAMResourceLimitPerPartition: the most that one user's masters may hold in a leaf.
template <std::size_t W>
Amount<W> user_master_limit(const State<W>& state, const Leaf<W>& leaf, PartitionId partition, float weight) {
  const Queue& queue = *leaf.config;
  const Share& share = queue.shares[partition];
  const auto users = static_cast<float>(std::max(leaf.sharing_users + leaf.stale.waiters, 1));
  const float part = std::min(std::max(queue.minimum_user_limit_percent / 100, 1 / users) * weight, 1.0F);
  return state.min(user_master_budget(state.calculator, state.step, share, queue.user_limit_factor, part),
                   leaf_master_limit(state, leaf, partition));
}

/// Makes active each job that it is offered whose master the limits let in.
template <std::size_t W>
auto activator(State<W>& state, Leaf<W>& leaf) {
  using Answer = WaitingLine<App<W>>::Answer;
  // Hadoop works out one user limit for each partition, with the weight of the first user to need it.
  return [&state, &leaf, user_limits = ShortList<std::optional<Amount<W>>>()](App<W>& app) mutable {
    if (!check_leaf_masters(state, leaf, app.master).passes)
      return state.exhaustive || leaf_takes_any(state, leaf) ? Answer::kRefused : Answer::kAllRefused;
    const PartitionId partition = app.master.partition;
    user_limits.resize(state.partitions());
    std::optional<Amount<W>>& limit = user_limits[partition];
    if (!limit) limit = user_master_limit(state, leaf, partition, app.user->weight);
    if (!check_user_masters(state, app, *limit).passes) return Answer::kRefused;
    activate(state, app);
    return Answer::kTaken;
  };
}

/// AbstractLeafQueue.activateApplications.
template <std::size_t W>
void activate_jobs(State<W>& state, Leaf<W>& leaf) {
  leaf.waiting.serve(activator(state, leaf));
  state.wake_labels(leaf);
}

/// Jobs of one user with the same master fare alike, so only the first of them is tried.
template <std::size_t W>
std::uint64_t waiting_group(const State<W>& state, const App<W>& app, std::size_t master_shape) {
  return state.exhaustive ? app.job : master_shape << 32U | app.user->name;
}

/// An attempt that `max-parallel-apps` has let in waits for those limits, or is active at once.
template <std::size_t W>
void await_activation(State<W>& state, App<W>& app) {
  Leaf<W>& leaf = *app.leaf;
  add_user(leaf, *app.user);
  count_jobs(leaf, *app.user, 1, 0);
  state.set_phase(app, Phase::kWaiting);
  const std::size_t shape = master_shape_of(leaf, app.master);
  ++leaf.master_shapes[shape].waiting;
  leaf.waiting.add(waiting_group(state, app, shape), app.fifo_rank(), &app);
  if (!state.total().is_zero()) activate_jobs(state, leaf);
}

/// An attempt has ended, which may make others active. One that was cancelled may never have been active itself.
template <std::size_t W>
void deactivate(State<W>& state, App<W>& app) {
  Leaf<W>& leaf = *app.leaf;
  User<W>& user = *app.user;
  if (app.phase == Phase::kActive) {
    leave_active(app);
    mark_for_reordering(app.usage[kDefaultPartition], kThoseThatMaySwap);
    leaf.in[app.master.partition].masters -= app.master.size;
    user.in[app.master.partition].masters -= app.master.size;
    count_jobs(leaf, user, 0, -1);
  } else if (app.phase == Phase::kWaiting) {
    const std::size_t shape = master_shape_of(leaf, app.master);
    --leaf.master_shapes[shape].waiting;
    leaf.waiting.remove(waiting_group(state, app, shape), app.fifo_rank());
    count_jobs(leaf, user, -1, 0);
  }
  if (user.waiting + user.active == 0) remove_user(leaf, user);
  activate_jobs(state, leaf);
}

}  // namespace headroom::capacity

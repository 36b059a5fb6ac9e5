#pragma once

// How much of a leaf one user may hold, and who counts as sharing it.

#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// The limit of a user of weight 1.
struct BaseLimit {
  Amount amount;
  bool capped = false;  ///< `user-limit-factor` decided, and not the sharing between users.
};

/// Worked out afresh, with no effect.
BaseLimit base_limit(const State& state, const Leaf& leaf, PartitionId partition, Pass pass);

/// Through the leaf's cache, as Hadoop reads it. That has effects, and can give a value that is out of date.
const Amount& read_base_limit(const State& state, Leaf& leaf, PartitionId partition, Pass pass);
/// Likewise, but shared among all the users that the leaf knows.
const Amount& read_base_limit_among_all(const State& state, Leaf& leaf, PartitionId partition);

/// Hadoop tells a job its headroom, and to do so reads the limit of each partition that the job has asked for.
inline void read_limits_asked_for(const State& state, const App& app) {
  for (const PartitionId partition : app.asked_for) read_base_limit(state, *app.leaf, partition, kOwnPass);
}

inline Amount limit_of(const State& state, const User& user, const Amount& base) {
  return user.weight == 1 ? base : state.down(state.calculator.scale(base, user.weight));
}

inline void expire_limits(Leaf& leaf) { ++leaf.limits_version; }

/// Adds to what a user holds; the amount may be negative.
void charge_user(const State& state, Leaf& leaf, User& user, PartitionId partition, const Amount& amount);
/// After the leaf's shares or the partitions' totals have changed.
void rebase_limits(const State& state, Leaf& leaf);

User& find_user(const State& state, Leaf& leaf, NameId name);
void come_to_know(Leaf& leaf, User& user);
void forget(Leaf& leaf, User& user);

/// A user shares the leaf while they have a listed job.
void list(App& app);
void unlist(App& app);

}  // namespace headroom::capacity::HEADROOM_WIDTH

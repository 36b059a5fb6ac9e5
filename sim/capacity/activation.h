#pragma once

// The limits on masters, which a job must pass before it is served.

#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// Whether one more master passes a limit, and the numbers that say so.
struct MasterCheck {
  bool passes;
  Amount held;
  Amount limit;
};

MasterCheck check_leaf_masters(const State& state, const Leaf& leaf, const Master& master);
MasterCheck check_user_masters(const State& state, const App& app, const Amount& limit);
/// The most that one user's masters may hold in a leaf.
Amount user_master_limit(const State& state, const Leaf& leaf, PartitionId partition, float weight);

/// Makes active each waiting job whose master the limits let in.
void activate_jobs(State& state, Leaf& leaf);
/// An attempt that the Gate has let in waits for those limits, or is active at once.
void await_activation(State& state, App& app);
/// An active attempt has ended, which may make others active.
void deactivate(State& state, App& app);

}  // namespace headroom::capacity::HEADROOM_WIDTH

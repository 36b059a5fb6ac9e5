#pragma once

#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// Brings all below this queue up to date with the tree's shares, which have changed.
void refresh(State& state, Node& top);

/// Takes in the shares that a monitor has set for these leaves. No job is activated, and no cached limit expires.
void take_entitlements(State& state, Node& parent, std::span<const QueueId> leaves);

/// Forgets all about a deleted queue, so that it starts afresh if it is created again.
void retire(State& state, Node& node);

}  // namespace headroom::capacity::HEADROOM_WIDTH

#pragma once

#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// Brings all below this queue up to date with the tree's shares, which have changed.
void refresh(State& state, Node& top);

}  // namespace headroom::capacity::HEADROOM_WIDTH

#pragma once

// The order in which a leaf tries its active jobs.

#include "sim/capacity/records.h"

namespace headroom::capacity::HEADROOM_WIDTH {

void join_active(App& app);
void leave_active(App& app);
/// An active job has come to have something pending, or ceased to.
void join_asking(App& app);
void leave_asking(App& app);

/// Under fair order, the job gets a new key when its leaf is next walked. Until then it keeps its place.
inline void mark(App& app) {
  if (app.marked || !app.leaf->queue->fair) return;
  app.marked = true;
  app.leaf->marked.push_back(&app);
}

void refresh_fair_keys(Leaf& leaf);

}  // namespace headroom::capacity::HEADROOM_WIDTH

#pragma once

#include "sim/batch/state.h"

namespace headroom::batch {

/// Whether the line could take its room, if its queue preempts at all.
bool may_give_way(const Run& run, const Line& line);

/// Suspends or requeues work of lower queues, if the line's queue does that and a unit of it can then start. Says
/// where.
bool preempt_for(State& state, const Line& line, Parts& parts);

/// Resumes the work that was suspended for a higher queue, where that has left its cores.
void resume_preempted(State& state);

}  // namespace headroom::batch

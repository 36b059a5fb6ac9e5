#pragma once

#include <memory>

#include "sim/engine.h"

namespace headroom::recorded {

/// No policy at all: each job starts when its trace says that it did, whether or not the hosts have room.
std::unique_ptr<Scheduler> make_scheduler(Engine& engine);

}  // namespace headroom::recorded

#pragma once

#include <memory>

#include "sim/engine.h"
#include "sim/simulate.h"

namespace headroom::capacity {

/// Hadoop's CapacityScheduler.
std::unique_ptr<Scheduler> make_scheduler(Engine& engine, const Scenario& scenario, const RunOptions& options,
                                          Warnings& warnings);

}  // namespace headroom::capacity

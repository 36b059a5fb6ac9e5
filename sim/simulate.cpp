#include "sim/simulate.h"

#include "sim/capacity/scheduler.h"
#include "sim/engine.h"

namespace headroom {

RunResult simulate(const Scenario& scenario, Recorder& recorder, Warnings& warnings, const RunOptions& options) {
  Engine engine(scenario, recorder);
  const std::unique_ptr<Scheduler> scheduler = capacity::make_scheduler(engine, options.exhaustive, warnings);
  return engine.run(*scheduler);
}

}  // namespace headroom

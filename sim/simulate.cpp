#include "sim/simulate.h"

#include "models/policy.h"
#include "sim/batch/scheduler.h"
#include "sim/capacity/scheduler.h"
#include "sim/engine.h"
#include "sim/plan/scheduler.h"
#include "sim/recorded/scheduler.h"

namespace headroom {
namespace {

std::unique_ptr<Scheduler> make_scheduler(Engine& engine, const RunOptions& options, Warnings& warnings) {
  switch (policy_of(*engine.scenario().settings)) {
    case Policy::kPlan:
      return plan::make_scheduler(engine, options.exhaustive, warnings);
    case Policy::kBatch:
      return batch::make_scheduler(engine, options.exhaustive, warnings);
    case Policy::kRecorded:
      return recorded::make_scheduler(engine);
    default:
      return capacity::make_scheduler(engine, options.exhaustive, warnings);
  }
}

/// History was measured on the hosts as they were, so neither their speed nor their outages may change it.
Scenario as_recorded(Scenario scenario) {
  if (HostChanges(scenario, 0).any())
    throw InputError("the policy 'recorded' plays what happened, so it takes no outages or failures");
  for (Host& host : scenario.cluster.hosts) host.cpu_factor = 1;
  return scenario;
}

}  // namespace

RunResult simulate(const Scenario& given, Recorder& recorder, Warnings& warnings, const RunOptions& options) {
  const auto recorded =
      policy_of(*given.settings) == Policy::kRecorded ? std::optional(as_recorded(given)) : std::nullopt;
  const Scenario& scenario = recorded ? *recorded : given;
  Engine engine(scenario, recorder, options.onlookers);
  for (const std::string& note : scenario.notes) engine.note(note);
  return engine.run(*make_scheduler(engine, options, warnings));
}

}  // namespace headroom

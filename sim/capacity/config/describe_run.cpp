#include "sim/capacity/config/describe_run.h"

#include "sim/yarn/describe_run.h"

namespace headroom::capacity {

void describe_run(Engine& engine, const Configuration& configuration) {
  const Settings& settings = configuration.settings;
  const Trace& trace = engine.trace();
  const auto has_room = [&](const Host& host) {
    return settings.calculator.fits(settings.step, settings.types.supply(host.size));
  };
  if (!engine.cluster().hosts.empty() && std::ranges::none_of(engine.cluster().hosts, has_room)) {
    throw InputError("no host has room for the minimum allocation; give the hosts more, as in cpu=32,memory=128GiB; " +
                     configuration.describe(kNone, "yarn.scheduler.minimum-allocation-mb"));
  }
  yarn::describe_resources(engine, settings);
  if (settings.asynchronous) {
    engine.note(
        "The configuration schedules asynchronously, so no stage was held to the off-switch limit of a heartbeat.");
  }
  if (settings.preemption.observe_only) {
    engine.note(
        "Preemption was observe_only, so nothing was warned or killed. The rounds table shows what it would have "
        "taken.");
  }
  if (std::ranges::any_of(trace.jobs,
                          [&](const Job& job) { return job.priority && *job.priority > settings.maximum_priority; })) {
    engine.note("Some jobs' priorities were lowered to " +
                configuration.describe(kNone, "yarn.cluster.max-application-priority") + ".");
  }
  if (trace.has(StageKind::kGang))
    engine.note("Hadoop has no gangs. Each gang here took all of its containers at one heartbeat.");
}

}  // namespace headroom::capacity

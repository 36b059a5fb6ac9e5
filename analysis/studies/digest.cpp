#include "analysis/studies/digest.h"

#include <bit>

#include "analysis/studies/settings_list.h"
#include "models/random.h"

namespace headroom {

void Digest::add(std::int64_t number) {
  std::uint64_t mixed = state_ ^ static_cast<std::uint64_t>(number);
  state_ = draw(mixed);
}

void Digest::add(std::string_view text) { add(static_cast<std::int64_t>(stable_hash(text))); }

void Digest::add_jobs(const Trace& trace) {
  for (JobId id = 0; id < trace.jobs.size(); ++id) {
    const Job& job = trace.jobs[id];
    add(job.id);
    add(trace.names[job.user]);
    add(job.submit);
    add(job.critical_path);
    add(job.warm_up ? 1 : 0);
    for (const StageId each : trace.stages_of(id)) {
      const Stage& stage = trace.stages[each];
      for (const std::int64_t number :
           {std::int64_t{stage.tasks}, stage.duration, stage.size[kMemory], stage.size[kCpu]})
        add(number);
      for (std::uint32_t task = 0; task < stage.durations.count; ++task)
        add(trace.durations[stage.durations.first + task]);
    }
  }
}

void Digest::add_scenario(const Scenario& scenario) {
  const Trace& trace = *scenario.trace;
  add_jobs(trace);
  for (const Job& job : trace.jobs) {
    add(trace.names[job.queue]);
    for (const std::int64_t number :
         {job.deadline, job.recorded_start, job.recorded_end, std::int64_t{job.priority.value_or(-1)}})
      add(number);
  }
  for (const Stage& stage : trace.stages) {
    add(trace.names[stage.label]);
    for (const std::int64_t number : {stage.limit, stage.cpu_used.value_or(-1), stage.memory_used.value_or(-1)})
      add(number);
    for (const int number : {static_cast<int>(stage.kind), stage.tasks_per_host, stage.local ? 1 : 0}) add(number);
    for (const std::int64_t amount : stage.size) add(amount);
  }
  for (const StageId stage : trace.dependencies) add(stage);
  for (const Host& host : scenario.cluster.hosts) {
    for (const std::string& text : {host.name, host.rack, scenario.cluster.partitions[host.partition].label}) add(text);
    for (const std::string& group : host.groups) add(group);
    for (const std::int64_t amount : host.size) add(amount);
    for (const double number : {host.cpu_factor, host.price_per_hour.value_or(-1)})
      add(std::bit_cast<std::int64_t>(number));
  }
  for (const HostChange& change : scenario.cluster.changes) {
    for (const std::int64_t number : {change.time, std::int64_t{change.host}, static_cast<std::int64_t>(change.status)})
      add(number);
  }
  for (const auto& [path, value] : list_settings(*scenario.settings)) {
    add(path);
    if (!path.ends_with(".file") && path != "outages") add(value);
  }
}

}  // namespace headroom

#include "analysis/studies/digest.h"

#include <filesystem>
#include <fstream>

#include "models/values/random.h"

namespace headroom {

void Digest::add(std::int64_t number) {
  std::uint64_t mixed = state_ ^ static_cast<std::uint64_t>(number);
  state_ = draw(mixed);
}

void Digest::add(std::string_view text) { add(static_cast<std::int64_t>(stable_hash(text))); }

void Digest::add_stage(const Trace& trace, const Stage& stage) {
  for (const std::int32_t number :
       {std::int32_t{static_cast<std::uint8_t>(stage.kind)}, stage.tasks, stage.tasks_per_host, stage.local ? 1 : 0})
    add(number);
  add(stage.duration);
  add(stage.limit);
  if (stage.own_time() > 0) {
    for (const Time time : {stage.think_time, stage.startup, stage.shutdown}) add(time);
  }
  add(trace.names[stage.label]);
  for (std::size_t type = 0; type < trace.resources.size(); ++type) {
    if (stage.size[type] == 0) continue;
    add(trace.resources[type].name);
    add(stage.size[type]);
  }
  for (std::uint32_t task = 0; task < stage.durations.count; ++task) add(trace.durations[stage.durations.first + task]);
  for (const StageId earlier : trace.after(stage)) add(earlier);
}

void Digest::add_options(const Trace& trace, const SlurmOptions& options) {
  for (const NameId name : {options.qos, options.features, options.reservation, options.gpu_type})
    add(trace.names[name]);
  for (const std::int32_t number : {options.nodes, options.nice, options.gpus_per_node, options.exclusive ? 1 : 0})
    add(number);
  add(options.memory_per_node);
}

void Digest::add_jobs(const Trace& trace) {
  for (JobId id = 0; id < trace.jobs.size(); ++id) {
    const Job& job = trace.jobs[id];
    add(trace.id_of(job));
    add(trace.names[job.user]);
    for (const Time time : {job.submit, job.deadline}) add(time);
    for (const std::int32_t number : {job.priority.value_or(INT32_MIN), job.warm_up ? 1 : 0}) add(number);
    if (job.cancelled != kNever) add(job.cancelled);
    if (job.options != 0) add_options(trace, trace.options[job.options]);
    for (const StageId stage : trace.stages_of(id)) add_stage(trace, trace.stages[stage]);
  }
}

void Digest::add_content(const std::string& path) {
  if (!std::filesystem::is_regular_file(path)) return;
  std::string block(std::size_t{1} << 16U, '\0');
  for (std::ifstream file(path, std::ios::binary); file;) {
    file.read(block.data(), std::ssize(block));
    add(static_cast<std::int64_t>(std::hash<std::string_view>()(std::string_view(block).substr(0, file.gcount()))));
  }
}

}  // namespace headroom

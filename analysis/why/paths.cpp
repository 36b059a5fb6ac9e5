#include "analysis/why/paths.h"

#include <algorithm>
#include <numeric>

namespace headroom {

Paths::Paths(const Engine& engine)
    : engine_(engine), trace_(engine.trace()), tails_(trace_.stages.size()), longest_from_(trace_.durations) {
  for (const Stage& stage : trace_.stages) {
    const auto own = std::span(longest_from_).subspan(stage.durations.first, stage.durations.count);
    std::partial_sum(own.rbegin(), own.rend(), own.rbegin(), std::ranges::max);
  }
}

/// From the last stages backwards, each once all that wait for it are done.
Time Paths::measure(JobId job) {
  const StageId first = trace_.jobs[job].stages.first;
  std::vector<std::size_t> unmeasured;
  std::vector<StageId> due;
  for (const StageId stage : trace_.stages_of(job)) {
    unmeasured.push_back(engine_.progress().dependents(stage).size());
    if (unmeasured.back() == 0) due.push_back(stage);
  }
  Time longest = 0;
  while (!due.empty()) {
    const StageId stage = due.back();
    due.pop_back();
    const Time path = engine_.at_best(stage, trace_.stages[stage].duration) + tails_[stage];
    longest = std::max(longest, path);
    for (const StageId earlier : trace_.after(trace_.stages[stage])) {
      tails_[earlier] = std::max(tails_[earlier], path);
      if (--unmeasured[earlier - first] == 0) due.push_back(earlier);
    }
  }
  return longest;
}

Time Paths::end_after_running(JobId job) const {
  Time end = 0;
  for (TaskId task = engine_.first_task_of(job); task != kNone; task = engine_.task(task).in_job.after) {
    if (!engine_.is_suspended(task)) end = std::max(end, end_after(engine_.task(task)));
  }
  return end;
}

Time Paths::longest_unstarted_task(StageId id) const {
  const Stage& stage = trace_.stages[id];
  if (stage.durations.count == 0 || stage.kind == StageKind::kGang) return stage.duration;
  const std::int32_t fresh = engine_.progress().fresh(id);
  Time longest = fresh < stage.tasks ? longest_from_[stage.durations.first + fresh] : 0;
  for (const std::int32_t task : engine_.progress().failed(id))
    longest = std::max(longest, trace_.duration(stage, task));
  return longest;
}

Paths::Held Paths::longest_unstarted(JobId job) const {
  Held longest;
  StageId master = kNone;
  for (const StageId stage : trace_.stages_of(job)) {
    if (engine_.progress().ready(stage) == 0) continue;
    if (trace_.stages[stage].kind == StageKind::kMaster) master = stage;
    const Time length = engine_.at_best(stage, longest_unstarted_task(stage)) + tails_[stage];
    if (length > longest.length) longest = {length, stage};
  }
  if (master != kNone) longest.stage = master;
  return longest;
}

Paths::Held Paths::longest_suspended(JobId job) const {
  Held longest;
  for (TaskId id = engine_.first_task_of(job); id != kNone; id = engine_.task(id).in_job.after) {
    const Task& task = engine_.task(id);
    if (!engine_.is_suspended(id) || task.due == kNever) continue;
    const Time length = engine_.time_left(id) + tails_[task.stage];
    if (length > longest.length) longest = {length, task.stage, true};
  }
  return longest;
}

}  // namespace headroom

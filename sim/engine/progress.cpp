#include "sim/engine/progress.h"

#include <numeric>
#include <utility>

namespace headroom {

Progress::Progress(const Trace& trace) : trace_(trace), stages_(trace.stages.size()) {
  if (trace.dependencies.empty()) return;
  first_dependent_.resize(trace.stages.size() + 1);
  for (const Stage& stage : trace.stages) {
    for (const StageId earlier : trace.after(stage)) ++first_dependent_[earlier];
  }
  // Each stage's dependents are filled in from their end.
  std::partial_sum(first_dependent_.begin(), first_dependent_.end(), first_dependent_.begin());
  dependents_.resize(first_dependent_.back());
  for (StageId id = trace.stages.size(); id-- > 0;) {
    for (const StageId earlier : trace.after(trace.stages[id])) dependents_[--first_dependent_[earlier]] = id;
  }
}

void Progress::add(JobId job) {
  for (const StageId id : trace_.stages_of(job)) {
    const Stage& stage = trace_.stages[id];
    stages_.add(id) = {.unfinished = stage.tasks, .waiting_for = stage.after.count, .thinks = stage.think_time > 0};
  }
}

void Progress::remove(JobId job) {
  for (const StageId stage : trace_.stages_of(job)) {
    if (stages_[stage].failed > 0) failed_.erase(stage);
    stages_.remove(stage);
  }
}

std::span<const StageId> Progress::dependents(StageId stage) const {
  if (dependents_.empty()) return {};
  return std::span(dependents_).subspan(first_dependent_[stage], first_dependent_[stage + 1] - first_dependent_[stage]);
}

std::span<const std::int32_t> Progress::failed(StageId stage) const {
  return stages_[stage].failed == 0 ? std::span<const std::int32_t>() : failed_.at(stage);
}

bool Progress::ask(StageId stage) {
  if (ready(stage) <= pending(stage)) return false;
  stages_[stage].pending = ready(stage);
  return true;
}

std::int32_t Progress::start(StageId stage) {
  StageProgress& progress = stages_[stage];
  --progress.pending;
  ++progress.running;
  if (progress.failed == 0) return progress.fresh++;
  const auto failed = failed_.find(stage);
  const std::int32_t task = failed->second.back();
  failed->second.pop_back();
  if (--progress.failed == 0) failed_.erase(failed);
  return task;
}

void Progress::fail(StageId stage, std::int32_t task) {
  --stages_[stage].running;
  ++stages_[stage].failed;
  failed_[stage].push_back(task);
}

std::int32_t Progress::start_in_gang(StageId stage, std::int32_t tasks) {
  stages_[stage].pending -= tasks;
  return std::exchange(stages_[stage].running, stages_[stage].running + tasks);
}

bool Progress::finish(StageId stage, std::int32_t tasks) {
  stages_[stage].running -= tasks;
  stages_[stage].unfinished -= tasks;
  if (stages_[stage].unfinished > 0) return false;
  for (const StageId later : dependents(stage)) --stages_[later].waiting_for;
  return true;
}

}  // namespace headroom

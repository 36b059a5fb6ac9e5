#include "models/workload/time_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "models/text/units.h"
#include "models/values/stage_graph.h"
#include "models/values/trace_size.h"

namespace headroom {
namespace {

/// The parts in which a stage runs under a cap. Each but the last runs for just the cap.
class CappedParts {
 public:
  CappedParts(const Stage& stage, const TimeLimits& limits) : stage_(stage), limits_(limits) {
    // Time past its own limit earns a job no further part, so one that timed out does so again in its last.
    const Time allowed = std::min(stage.duration, stage.limit);
    if (allowed > limits.cap) count_ += round_up(allowed - limits.cap, work_of_later_part()) / work_of_later_part();
  }

  [[nodiscard]] std::int64_t count() const { return count_; }

  /// Of a task that takes so long in all; 0 if it has ended by then.
  [[nodiscard]] Time duration(std::int64_t part, Time whole) const {
    return part + 1 == count_ ? left(part, whole) : std::min(left(part, whole), limits_.cap);
  }

  [[nodiscard]] Time limit(std::int64_t part) const {
    if (stage_.limit == kNever) return count_ == 1 ? kNever : limits_.cap;
    return std::min(left(part, stage_.limit), limits_.cap);
  }

 private:
  [[nodiscard]] Time work_of_later_part() const { return limits_.cap - limits_.restart_overhead; }

  /// How much of that time is left as the part starts, with its restart.
  [[nodiscard]] Time left(std::int64_t part, Time whole) const {
    if (part == 0) return whole;
    const Time done = limits_.cap + (part - 1) * work_of_later_part();
    return whole > done ? whole - done + limits_.restart_overhead : 0;
  }

  const Stage& stage_;
  const TimeLimits& limits_;
  std::int64_t count_ = 1;
};

/// Counts of the jobs of one source.
struct LimitTally {
  std::int64_t capped = 0;
  std::int64_t split = 0;
  std::int64_t made_honest = 0;
  std::int64_t without_limit = 0;

  void add_job(const LimitTally& of_its_stages) {
    for (const auto count :
         {&LimitTally::capped, &LimitTally::split, &LimitTally::made_honest, &LimitTally::without_limit})
      this->*count += std::min<std::int64_t>(of_its_stages.*count, 1);
  }

  [[nodiscard]] std::vector<std::string> sentences(const TimeLimits& limits) const {
    std::vector<std::string> said;
    if (limits.cap != kNever) {
      const std::string restart = fmt::format(", with {} for each restart", format_duration(limits.restart_overhead));
      said.push_back(fmt::format("the cap of {} lowers the time limits of {} of its jobs, and splits {} into parts{}.",
                                 format_duration(limits.cap), capped, split,
                                 limits.restart_overhead > 0 ? restart : ""));
    } else if (limits.restart_overhead > 0) {
      said.emplace_back("restart_overhead has no effect, as there is no limit_cap.");
    }
    if (limits.factor) {
      said.push_back(fmt::format("the time limits of {} of its jobs are lowered to {:g} times their real length.",
                                 made_honest, *limits.factor));
    }
    if (without_limit > 0 && (limits.factor || limits.cap != kNever))
      said.push_back(fmt::format("{} of its jobs have no time limit, and are given none.", without_limit));
    return said;
  }
};

/// Writes a trace's stages anew, job by job.
class LimitChanger {
 public:
  explicit LimitChanger(Trace& trace)
      : trace_(trace), stages_(std::exchange(trace.stages, {})), dependencies_(std::exchange(trace.dependencies, {})) {
    for (NameId id = 0; id < trace.names.size(); ++id) name_ids_.emplace(trace.names[id], id);
  }

  /// Counts its stages.
  LimitTally change(Job& job, const TimeLimits& limits) {
    const Slice old = job.stages;
    const auto stages = stages_.some(old.first, old.count);
    // A stage may wait for one that is listed after it.
    std::vector<StageId> last_parts;
    job.stages = {static_cast<StageId>(trace_.stages.size()), 0};
    for (const Stage& stage : stages) {
      job.stages.count += CappedParts(stage, limits).count();
      last_parts.push_back(job.stages.first + job.stages.count - 1);
    }
    LimitTally tally;
    for (const Stage& stage : stages) {
      const CappedParts parts(stage, limits);
      for (std::int64_t number = 0; number < parts.count(); ++number) {
        Stage part = parts.count() == 1 ? stage : part_of(stage, parts, number);
        part.after.first = trace_.dependencies.size();
        if (number > 0) trace_.dependencies.push_back(trace_.stages.size() - 1);
        for (std::uint32_t at = 0; number == 0 && at < stage.after.count; ++at)
          trace_.dependencies.push_back(last_parts[dependencies_[stage.after.first + at] - old.first]);
        part.after.count = trace_.dependencies.size() - part.after.first;
        if (stage.kind != StageKind::kMaster) set_limit(part, parts.limit(number), limits, tally);
        size_.add(part, job.stages.count);
        trace_.stages.push_back(part);
      }
      tally.split += parts.count() - 1;
    }
    return tally;
  }

 private:
  static void set_limit(Stage& part, Time capped, const TimeLimits& limits, LimitTally& tally) {
    tally.capped += capped < part.limit ? 1 : 0;
    tally.without_limit += capped == kNever ? 1 : 0;
    part.limit = capped;
    if (!limits.factor || capped == kNever) return;
    const Time honest = round_up(std::llround(static_cast<double>(part.duration) * *limits.factor), kMinute);
    tally.made_honest += honest < capped ? 1 : 0;
    part.limit = std::min(capped, honest);
  }

  Stage part_of(const Stage& stage, const CappedParts& parts, std::int64_t number) {
    Stage part = stage;
    const std::string& name = trace_.names[stage.name];
    part.name = intern(fmt::format("{}{}part{}", name, name.empty() ? "" : "~", number + 1));
    part.duration = parts.duration(number, stage.duration);
    if (number > 0) part.think_time = 0;
    if (stage.durations.count == 0) return part;
    part.durations.first = trace_.durations.size();
    for (std::int32_t task = 0; task < stage.tasks; ++task) {
      const Time duration = parts.duration(number, trace_.duration(stage, task));
      // A gang keeps its shape.
      if (duration > 0 || stage.kind == StageKind::kGang) trace_.durations.push_back(std::max<Time>(duration, 1));
    }
    part.durations.count = trace_.durations.size() - part.durations.first;
    part.tasks = static_cast<std::int32_t>(part.durations.count);
    return part;
  }

  NameId intern(const std::string& name) {
    const auto [entry, added] = name_ids_.try_emplace(name, trace_.names.size());
    if (added) trace_.names.push_back(name);
    return entry->second;
  }

  Trace& trace_;
  PackedRows<Stage> stages_;  ///< As they were.
  std::vector<StageId> dependencies_;
  std::unordered_map<std::string, NameId> name_ids_;
  TraceSize size_;
};

void refuse_too_many_parts(const Trace& trace, std::span<const TimeLimits> by_source) {
  std::int64_t parts = 0;
  for (const Stage& stage : trace.stages) {
    parts += CappedParts(stage, by_source[trace.jobs[stage.job].source]).count();
    if (parts > kMaxStages)
      throw InputError(fmt::format("limit_cap would split the jobs past the limit of {} stages", kMaxStages));
  }
}

}  // namespace

std::vector<std::vector<std::string>> change_time_limits(Trace& trace, std::span<const TimeLimits> by_source) {
  std::vector<std::vector<std::string>> said(by_source.size());
  if (std::ranges::count(by_source, TimeLimits()) == std::ssize(by_source)) return said;
  refuse_too_many_parts(trace, by_source);
  std::vector<LimitTally> tallies(by_source.size());
  LimitChanger changer(trace);
  trace.jobs.change_all([&](Job& job) { tallies[job.source].add_job(changer.change(job, by_source[job.source])); });
  std::ignore = find_critical_paths(trace);  // The parts of a stage follow one another, and so make no cycle.
  for (std::size_t source = 0; source < said.size(); ++source)
    said[source] = tallies[source].sentences(by_source[source]);
  return said;
}

}  // namespace headroom

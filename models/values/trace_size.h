#pragma once

#include <fmt/core.h>

#include "models/text/diagnostics.h"
#include "models/values/limits.h"
#include "models/values/trace.h"

namespace headroom {

/// Adds up a trace as it grows, and throws InputError once it is past a limit.
class TraceSize {
 public:
  void add(const Stage& stage, std::uint32_t stages_in_job) {
    constexpr Time kYear = 365 * kDay;
    work_ += static_cast<double>(stage.duration) * stage.tasks + static_cast<double>(stage.own_time());
    within(tasks_ += stage.tasks, kMaxTasks, "tasks");
    within(static_cast<std::int64_t>(work_ / kYear), kMaxWork / kYear, "years of task time");
    within(++stages_, kMaxStages, "stages");
    within(dependencies_ += stage.after.count, kMaxDependencies, "dependencies");
    within(stages_in_job, kMaxStagesPerJob, "stages in a job");
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type) {
      asked_[type] += static_cast<double>(stage.size[type]) * stage.tasks;
      if (asked_[type] <= kMaxAsked) continue;
      throw InputError("all tasks together ask for a resource past the limit of 10^18 MiB, or 10^15 of anything else");
    }
  }

 private:
  /// All tasks may wait at once, and a queue counts what they ask for in 63 bits.
  static constexpr double kMaxAsked = 1e18;

  static void within(std::int64_t count, std::int64_t limit, std::string_view what) {
    if (count > limit) throw InputError(fmt::format("the trace is past the limit of {} {}", limit, what));
  }

  std::int64_t tasks_ = 0;
  std::int64_t stages_ = 0;
  std::int64_t dependencies_ = 0;
  double work_ = 0;
  std::array<double, kMaxResourceTypes> asked_{};
};

}  // namespace headroom

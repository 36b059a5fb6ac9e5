#pragma once

#include <cstdint>
#include <vector>

#include "models/values/random.h"
#include "models/values/scenario.h"
#include "sim/accounting/recorder.h"

namespace headroom {

/// Tells whether two runs had the same attempts, in whatever order. It goes by names, as `export tasks` does, so the
/// order of the rows in the inputs does not matter either.
class TaskDigest {
 public:
  explicit TaskDigest(const Scenario& scenario) {
    const Trace& trace = *scenario.trace;
    stages_.resize(trace.stages.size());
    for (JobId job = 0; job < trace.jobs.size(); ++job) {
      const std::uint64_t of_job = mix(stable_hash(trace.id_of(job)));
      for (const StageId stage : trace.stages_of(job))
        stages_[stage] = mix(of_job + stable_hash(trace.names[trace.stages[stage].name]));
    }
    for (const Host& host : scenario.cluster.hosts) hosts_.push_back(stable_hash(host.name));
  }

  void add(const TaskRecord& task) {
    const std::uint64_t ending = static_cast<std::uint64_t>(task.end) * 16 + static_cast<std::uint8_t>(task.outcome);
    sum_ += mix(mix(mix(stages_[task.stage] + hosts_[task.host]) + task.start) + ending) * task.count;
  }

  [[nodiscard]] std::int64_t value() const { return static_cast<std::int64_t>(sum_); }

 private:
  static std::uint64_t mix(std::uint64_t bits) {
    bits *= 0x9E3779B97F4A7C15U;
    return bits ^ bits >> 32U;
  }

  std::vector<std::uint64_t> stages_;
  std::vector<std::uint64_t> hosts_;
  std::uint64_t sum_ = 0;
};

}  // namespace headroom

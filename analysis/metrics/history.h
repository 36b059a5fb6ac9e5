#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "analysis/output/json_writer.h"
#include "models/values/scenario.h"
#include "sim/accounting/result.h"

namespace headroom {

/// Simulated waits beside those that the trace recorded, for the jobs that have both.
class History {
 public:
  History(const Scenario& scenario, const RunResult& result);

  [[nodiscard]] bool empty() const { return all_.empty(); }
  [[nodiscard]] std::string text() const;
  void write(JsonWriter& out) const;

 private:
  struct Waits {
    JobId job;
    Time recorded;
    Time simulated;

    [[nodiscard]] Time error() const { return std::abs(simulated - recorded); }
  };

  /// In seconds.
  struct Group {
    Group(std::string name, const std::vector<JobId>& jobs, const History& history);

    std::string name;
    std::size_t jobs;
    double recorded_mean, simulated_mean, recorded_p95, simulated_p95, mean_error;
  };

  [[nodiscard]] Waits waits_of(JobId job) const;
  void find_misses(std::vector<JobId> jobs);

  const Trace& trace_;
  const RunResult& result_;
  std::vector<Group> all_;     ///< One, or none.
  std::vector<Group> queues_;  ///< The busiest first.
  std::vector<Group> sizes_;
  std::vector<Waits> misses_;  ///< The worst.
  std::size_t never_started_ = 0;
};

}  // namespace headroom

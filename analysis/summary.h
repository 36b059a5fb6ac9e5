#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/scenario.h"
#include "sim/result.h"

namespace headroom {

/// Jobs that were rejected, or are stuck, for one reason.
struct Setback {
  JobState state;
  std::string reason;
  std::vector<JobId> jobs;
};

/// The stuck first, then those with the most jobs.
std::vector<Setback> setbacks(const RunResult& result);
std::int64_t count_jobs(const RunResult& result, JobState state);

/// Its first lines: what ran, when, and how much was allocated.
std::string summary_opening(const Scenario& scenario, const RunResult& result);
/// For a person: about a screenful, however large the run.
std::string summary_text(const Scenario& scenario, const RunResult& result);
/// For a program: every metric of the cluster and of each queue.
std::string summary_json(const Scenario& scenario, const RunResult& result);

}  // namespace headroom

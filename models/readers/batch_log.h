#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "models/readers/conventions.h"
#include "models/readers/name_index.h"
#include "models/readers/trace_context.h"

namespace headroom {

/// One run of a job, as a batch system's accounting log has it. Amounts are for one slot, in MiB or thousandths.
struct BatchRun {
  JobRecord job;
  Time eligible = kNever;    ///< When its holds ended, if that is known.
  std::size_t identity = 0;  ///< Two records of one job that agree in this are the same run.
  Time duration = 0;
  Time limit = kNever;
  std::int32_t slots = 0;
  std::int32_t slots_per_host = 0;
  double cpu = kCore;
  double memory = 0;
  double gpu = 0;
  std::optional<Time> cpu_time;  ///< Of all slots together.
  std::optional<std::int64_t> memory_used;
};

/// Makes each run a job of one gang, with a task for each slot. It takes the option `arrival`.
class BatchLog {
 public:
  explicit BatchLog(TraceContext& context);

  /// Keeps the run and returns true, unless it has been seen already, as where two exports overlap.
  bool add(BatchRun run, const LineReader& lines);

 private:
  struct Runs {
    std::string job;
    std::size_t first = 0;  ///< Its identity.
    int count = 0;
  };

  /// Which run of its job this is, from 1; 0 for one that is repeated.
  int number_run(const BatchRun& run);
  void set_arrival(BatchRun& run, int line);
  void ask(Stage& stage, std::string_view resource, double amount, const LineReader& lines);

  TraceContext& context_;
  bool arrives_when_eligible_;
  NameIndex job_index_;
  std::deque<Runs> runs_;                                       ///< By a job's number in the index.
  std::set<std::pair<std::uint32_t, std::size_t>> later_runs_;  ///< That number, and the run's identity.
  std::map<std::string_view, std::optional<std::size_t>> resources_;
};

/// Throws InputError if the run is past one of the limits, so that it counts as a broken record.
void check_limits(const BatchRun& run);

}  // namespace headroom

#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "models/values/ids.h"
#include "models/values/resources.h"
#include "models/values/time.h"

namespace headroom {

enum class JobState : std::uint8_t { kFinished, kRejected, kStuck, kCancelled };

struct JobResult {
  JobState state = JobState::kStuck;
  bool backfilled = false;  ///< It, or some of its tasks, started ahead of its turn.
  QueueId queue = kNone;    ///< None if the scheduler never took it.
  /// The queue that a rejected job asked for or was mapped to, if there is one.
  QueueId intended_queue = kNone;
  std::uint32_t reason = 0;  ///< Why it did not finish: see RunResult::reasons.
  Time start = kNever;       ///< Of its first container.
  Time end = kNever;
  Time ideal = 0;                    ///< Its critical path with unlimited room on the fastest hosts.
  std::int64_t preempted_tasks = 0;  ///< Masters too.
  double lost_work = 0;              ///< Core-seconds of its attempts that did not finish, whatever ended them.

  /// The one that it counts in; none if it was meant for no queue that exists.
  [[nodiscard]] QueueId counted_queue() const { return queue != kNone ? queue : intended_queue; }
};

/// Amounts times milliseconds, by resource type.
using ResourceTime = std::array<double, kMaxResourceTypes>;

/// A queue's subtree in one partition, from the first submission to the end of the run.
struct QueueTotals {
  ResourceTime allocated{};  ///< Without reservations.
  ResourceTime guarantee{};
  ResourceTime maximum{};
  Resources peak{};  ///< The most allocated at once.
};

/// What the tasks of a job or of a queue held, and what that cost: see sim/accounting/billing.h.
struct Bill {
  ResourceTime held{};
  double cost = std::numeric_limits<double>::quiet_NaN();  ///< Not known unless every host has a price.
};

struct QueueResult {
  std::string path;
  QueueId parent = kNone;
  std::vector<QueueTotals> partitions;
  Time starved = 0;  ///< Time in which it had demand in some partition, and was below its guarantee there.
  std::int64_t times_starved = -1;  ///< How many stretches that time was; -1 if a stored run does not say.
  Time longest_starved = 0;
  Bill bill;  ///< Only if the hosts have prices, or a resource is not scheduled.
};

struct RunResult {
  Time begin = 0;        ///< The first submission.
  Time end = 0;          ///< The end of the last job; if some are stuck, the time at which the run was given up.
  bool stopped = false;  ///< Before its end, so that it has no totals, and jobs that had not ended look stuck.
  std::vector<JobResult> jobs;
  std::vector<QueueResult> queues;  ///< Root first, and a parent before its children.
  std::vector<std::string> reasons{""};
  std::vector<Resources> sizes{Resources{}};  ///< That tasks were given, each once.
  std::vector<std::uint32_t> size_of_stage;   ///< Its request as the scheduler rounded it: see `sizes`.
  std::vector<Time> host_up_time;             ///< Between `begin` and `end`.
  std::int64_t tasks = 0;                     ///< Attempts, masters included.
  ResourceSet scheduled = ~0U;                ///< The resources that the policy went by.
  std::vector<std::string> notes;             ///< What the summary must say of how the run was modelled.
};

}  // namespace headroom

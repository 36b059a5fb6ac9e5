#pragma once

#include <string>
#include <vector>

#include "models/trace.h"
#include "sim/capacity/config/configuration.h"

namespace headroom::capacity {

/// The jobs that were accepted and have not ended.
class JobCounts {
 public:
  virtual ~JobCounts() = default;
  [[nodiscard]] virtual std::int64_t in_cluster() const = 0;
  [[nodiscard]] virtual std::int64_t in_leaf(QueueId leaf) const = 0;
  /// Without those that `max-parallel-apps` holds back.
  [[nodiscard]] virtual std::int64_t of_user(QueueId leaf, NameId user) const = 0;
};

/// A stage's request as Hadoop takes it.
struct RoundedRequest {
  Amount size;
  PartitionId partition = kDefaultPartition;
};

struct Verdict {
  std::string rejection;  ///< Empty if the job is accepted; else why not, with the numbers and the setting.
  QueueId queue = kNone;  ///< Its leaf. For a rejected job, the queue it was meant for, if that exists.
  std::int32_t priority = 0;
  /// What counts towards the master limits: the step, in the default partition, for a job with no master.
  RoundedRequest master;
  std::vector<RoundedRequest> requests;  ///< One for each stage, the master too, in the job's order.
};

/// Decides which queue a job goes to, how its requests are rounded, and whether it gets in.
class Admission {
 public:
  Admission(Configuration& configuration, const Scenario& scenario);

  /// Good until the next call.
  const Verdict& decide(JobId job, const JobCounts& counts);
};

}  // namespace headroom::capacity

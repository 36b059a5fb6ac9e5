#include "analysis/why/causes.h"

#include <array>

namespace headroom {

const CauseWords& words_for(CauseKind kind) {
  using enum Idleness;
  // In the order of CauseKind.
  static constexpr auto kWords = std::to_array<CauseWords>({
      {"parallel_jobs", "the limit on parallel jobs", kLimit},
      {"master_limit", "the master limit", kLimit},
      {"user_master_limit", "the user's master limit", kLimit},
      {"user_limit", "the user limit", kLimit},
      {"user_share", "the user's share of the queue", kLimit},
      {"queue_maximum", "a queue's maximum", kLimit},
      {"label", "a label that the queue may not use", kLimit},
      {"host_groups", "the queue's host groups", kLimit},
      {"no_share", "a share ratio of 0", kLimit},
      {"grace_gate", "a lender's grace period", kLimit},
      {"load_threshold", "a load threshold", kLimit},
      {"job_ahead", "a job ahead", kReserved},
      {"reserved", "reserved room", kReserved},
      {"reclaim_grace", "a borrower's grace period", kStarting},
      {"hosts_full", "full hosts", kFragments},
      {"fragments", "room in fragments", kFragments},
      {"hosts_too_small", "hosts that are too small", kFragments},
      {"hosts_down", "hosts that are down or closed", kFragments},
      {"heartbeat", "the pace of heartbeats", kStarting},
      {"preempted", "preemption", kStarting},
      {"lost", "the loss of a host", kStarting},
      {"suspended", "suspension", kLimit},
      {"slow_host", "slower hosts", kStarting},
  });
  static_assert(kWords.size() == static_cast<std::size_t>(CauseKind::kSlowHost) + 1);
  return kWords[static_cast<std::size_t>(kind)];
}

}  // namespace headroom

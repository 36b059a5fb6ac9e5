#include "analysis/why/setbacks.h"

#include <fmt/core.h>

#include <algorithm>

namespace headroom {

std::string_view purpose_of(PreemptionRule rule) {
  // In the order of PreemptionRule.
  constexpr auto kPurposes = std::to_array<std::string_view>({
      "for a queue of higher priority",
      "to clear a host that another queue had reserved",
      "to give another queue its guarantee",
      "to even out what the queues had borrowed",
      "for another job of the same queue",
      "to give back what another consumer owns",
      "for a consumer of higher share priority",
      "for a consumer with a smaller share",
      "because a host passed its loadStop",
      "at a run limit",
  });
  return kPurposes[static_cast<std::size_t>(rule)];
}

Explanation explain_setback(const Engine& engine, const Scheduler& scheduler, JobId job, CauseKind kind,
                            PreemptionRule rule) {
  const QueueId queue = engine.result().jobs[job].queue;
  const std::string& path = engine.ledger().path(queue);
  if (kind == CauseKind::kPreempted) {
    return {fmt::format("tasks in {} were killed {}, and began again from nothing", path, purpose_of(rule)),
            scheduler.why_preemptable(queue)};
  }
  if (kind == CauseKind::kSuspended) {
    return {fmt::format("tasks in {} were suspended {}", path, purpose_of(rule)),
            rule == PreemptionRule::kLoadThreshold ? "thresholds" : scheduler.why_preemptable(queue)};
  }
  if (kind == CauseKind::kLost)
    return {"tasks went down with their host, and began again from nothing", "outages, failures"};
  const auto [slowest, fastest] = std::ranges::minmax_element(engine.cluster().hosts, {}, &Host::cpu_factor);
  return {fmt::format("tasks ran on hosts with a CPU factor as low as {:g}, where the fastest has {:g}",
                      slowest->cpu_factor, fastest->cpu_factor),
          "cpu_factor"};
}

}  // namespace headroom

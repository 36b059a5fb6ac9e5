#pragma once

#include <span>
#include <vector>

#include "models/settings/billing.h"
#include "models/values/scenario.h"
#include "sim/accounting/recorder.h"
#include "sim/accounting/result.h"

namespace headroom {

/// What one of a stage's tasks holds: what it was given of each scheduled resource, and what it asked for of the
/// others. Hadoop's default calculator gives every container one vcore, which says nothing of its cores.
inline Resources held_by_task(const Trace& trace, const RunResult& result, StageId stage) {
  Resources held = result.sizes[result.size_of_stage[stage]];
  for (std::size_t type = 0; type < trace.resources.size(); ++type) {
    if (!result.scheduled[type]) held[type] = trace.asked(stage, type);
  }
  return held;
}

/// What tasks hold, and its price. Every figure on a bill, and every cost of a metric, is this times a time.
class Tariff {
 public:
  /// For a millisecond, by the resource that it is charged to.
  using Price = std::array<double, kMaxResourceTypes>;
  /// Of one task.
  struct Rate {
    Resources held{};
    Price price{};
  };

  /// Both must outlive it. The run may still be going on, but must know what is `scheduled`.
  Tariff(const Scenario& scenario, const RunResult& result, BillingRule rule);

  /// Whether every host has a price. If not, no cost is known, and every price is 0.
  [[nodiscard]] bool is_known() const { return known_; }
  [[nodiscard]] Rate of(const TaskRecord& task) const;
  /// What a suspension adds to that: minus the task's cores if another queue has them meanwhile, and otherwise nothing.
  [[nodiscard]] Rate of(const SuspensionRecord& suspension) const;

 private:
  [[nodiscard]] Price price_on(HostId id, const Resources& held) const;

  const Trace& trace_;
  const Cluster& cluster_;
  const RunResult& result_;
  BillingRule rule_;
  bool known_;
};

/// Adds up what a run's tasks held and cost, from its first submission after any warm-up.
class Biller {
 public:
  /// Both must outlive it. The run may still be going on, but must have its `begin` and know what is `scheduled`.
  Biller(const Scenario& scenario, const RunResult& result);

  /// Whether a queue's bill would tell anything that its totals do not.
  static bool is_needed(const Cluster& cluster, const RunResult& result);

  void add(std::span<const TaskRecord> tasks);
  void add(const SuspensionRecord& suspension);

  [[nodiscard]] Bill of_job(JobId job) const;
  /// Sets each one's `bill`, which covers its subtree.
  void bill_queues(std::vector<QueueResult>& queues) const;

 private:
  [[nodiscard]] double billed_time(Time from, Time to, std::int32_t tasks) const;
  void add_cost(JobId job, const Tariff::Rate& rate, double time);

  const Trace& trace_;
  const RunResult& result_;
  Tariff tariff_;
  std::vector<double> task_time_;       ///< By stage.
  std::vector<double> lent_core_time_;  ///< By job, and negative; empty until work is suspended.
  std::vector<double> cost_;            ///< By job; empty if it is not known.
};

}  // namespace headroom

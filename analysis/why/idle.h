#pragma once

#include <array>
#include <vector>

#include "analysis/why/causes.h"
#include "sim/accounting/result.h"
#include "sim/engine/live_records.h"
#include "sim/engine/observer.h"

namespace headroom {

/// Where the hosts' time went, from the first submission after any warm-up. Amounts times milliseconds.
struct CapacityAccount {
  ResourceTime supply{};  ///< Of the hosts that were up.
  std::array<ResourceTime, kKindsOfIdleness> idle{};
  // Parts of what was allocated.
  ResourceTime rounding{};  ///< Given beyond what was asked for.
  ResourceTime killed{};    ///< Asked for by attempts that did not finish.
};

/// Says why room stands idle. It counts as wanted as far as jobs have tasks that are ready, in partitions where some
/// are pending, and that part is divided among what holds those jobs back, in proportion to what they want.
class IdleWatch final : public Observer {
 public:
  /// Until it is said otherwise.
  void hold(JobId job, Idleness reason);
  void release(JobId job);

  /// The time so far, weighed by the idle share of whichever scheduled resource had the least.
  [[nodiscard]] double idle_time() const { return idle_time_; }
  [[nodiscard]] const CapacityAccount& account() const { return account_; }

 private:
  using Amounts = std::array<double, kMaxResourceTypes>;
  struct Want {
    bool is_held = false;
    Idleness reason = Idleness::kNoDemand;
    Amounts ready{};   ///< What the job could start now, if it had its master.
    Amounts wanted{};  ///< While it is held.
  };

  void begin() override;
  void asked(StageId stage, std::int32_t more) override;
  void started(const Task& task) override;
  void ended(const Task& task, Outcome outcome) override;
  void job_finished(JobId job) override;
  void host_changed(HostId host, HostStatus from, HostStatus to) override;
  void stands_until(Time next) override;

  void add_host(const Host& host, double sign);
  void add_want(Want& want, StageId stage, double tasks);
  void count_ready(Want& want, StageId stage, double tasks);
  void count_waste(const Task& task, bool finished);
  void divide(std::size_t type, double idle, double beside_demand, double elapsed);

  std::size_t types_ = 0;
  std::vector<Amounts> up_;  ///< By partition.
  LiveRecords<Want> wants_;
  std::array<Amounts, kKindsOfIdleness> wanted_{};
  double idle_time_ = 0;
  CapacityAccount account_;
};

}  // namespace headroom

#pragma once

#include <string>
#include <vector>

#include "sim/fair/config/configuration.h"
#include "sim/fair/routing/router.h"
#include "sim/yarn/allocation_sizes.h"

namespace headroom::fair {

struct Verdict {
  std::string rejection;  ///< Empty if the job is accepted; else why not, with the numbers and the setting.
  QueueId queue = kNone;  ///< Its leaf. For a rejected job, the queue it was meant for, if that exists.
  std::vector<yarn::RoundedRequest> requests;  ///< One for each stage, the master too, in the job's order.
  /// The queues made for it, from the top. They stay even if it is rejected. One that was removed keeps its id.
  std::vector<QueueId> created;
};

/// Decides which queue a job goes to, how its requests are rounded, and whether it gets in, as
/// FairScheduler.addApplication does.
class Admission {
 public:
  /// Both must outlive it. It adds to the configuration the queues that it creates.
  Admission(Configuration& configuration, const Scenario& scenario);

  /// Good until the next call. `cluster` is the sum of the hosts that are up.
  const Verdict& decide(JobId job, const WideAmount& cluster);
  /// The path of the queue that the job is meant for, whether or not it would get in; empty if there is none.
  std::string_view path_for(JobId job);

 private:
  // The steps of a submission. Each returns whether the job is still in, and otherwise sets the rejection.
  bool take_master();
  bool take_leaf(const Job& job, const Route& route);
  bool take_stages(const WideAmount& cluster);
  bool take_gangs();
  bool is_valid(const Stage& stage, const WideAmount& asked, const WideAmount& largest);
  bool reject(std::string reason);

  [[nodiscard]] const Queue& leaf() const { return configuration_.queues[verdict_.queue]; }
  [[nodiscard]] WideAmount largest_container() const;
  [[nodiscard]] std::string why_too_large(const Stage& stage, const WideAmount& asked, std::size_t type) const;
  [[nodiscard]] std::string why_empty(const Stage& stage, const WideAmount& size) const;
  [[nodiscard]] std::string why_gang_never_fits(const Stage& gang, const WideAmount& size, bool has_master) const;

  Configuration& configuration_;
  const Settings& settings_;
  const Trace& trace_;
  Router router_;
  Verdict verdict_;
  std::vector<Stage> stages_;  ///< Of the job in hand.
  WideAmount master_;          ///< The job's, as it has been rounded so far.
  std::vector<Resources> host_sizes_;
  std::vector<HostId> hosts_;  ///< All of them, or none if the trace has no gang.
};

}  // namespace headroom::fair

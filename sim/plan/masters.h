#pragma once

#include <map>

#include "sim/engine/engine.h"
#include "sim/plan/admission.h"
#include "sim/plan/hosts.h"

namespace headroom::plan {

/// The plan as it would be with only its masters running. A master starts only if each unit of its job could then
/// still run. So the job of the newest can always finish, then that of the one before, and so on.
class Masters {
 public:
  Masters(const Engine& engine, const Configuration& configuration, const Plan& plan, Pools& pools,
          Admission& admission);

  /// One of the group's masters has started, or with -1 has ended.
  void add(const RequestGroup& group, HostId host, std::int32_t sign);
  [[nodiscard]] std::int32_t count() const { return count_; }
  [[nodiscard]] bool any() const { return count_ > 0; }
  /// How many of a unit's tasks the host could take beside them.
  [[nodiscard]] std::int64_t room_for(const RequestGroup& group, HostId host) const {
    return hosts_.room_for(*group.leaf, *group.shape, host);
  }

  /// A stage of the job of the group's first master that could not run if that started on this host; kNone if all
  /// could. With no host, one that could not run wherever it started. The host must have room for it. The books are
  /// left as they were.
  [[nodiscard]] StageId crowded_out(const RequestGroup& group, HostId host = kNone) const;

 private:
  struct Running {
    const RequestGroup* group = nullptr;
    std::int32_t count = 0;
  };

  void suppose(const RequestGroup& group, HostId host, std::int32_t count) const;
  [[nodiscard]] bool has_room_beside(const RequestGroup& unit) const;
  [[nodiscard]] bool may_displace_masters(const RequestGroup& unit) const;

  const Trace& trace_;
  Pools& pools_;
  Admission& admission_;
  mutable Hosts hosts_;  ///< All are up, since a host that is down will come back.
  /// By host, leaf and shape, so that their order is the same in every run.
  std::map<std::tuple<HostId, QueueId, std::uint32_t>, Running> running_;
  std::int32_t count_ = 0;
};

}  // namespace headroom::plan

#pragma once

// Gang stages, which Hadoop does not have. A gang takes all of its containers at one heartbeat or none, so it never
// holds room while it waits, and no two can deadlock.

#include <string>
#include <vector>

#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// All of a pending gang together.
inline Amount whole(const Request& gang) { return gang.size * gang.pending; }

/// The most that a user may hold of a leaf, however few others want it.
Amount user_cap(const State& state, const Leaf& leaf, const User& user, PartitionId partition);

/// How far a gang would take its leaf and its user. One past a share goes last: otherwise one that was preempted would
/// take back at once the room that it was killed for.
enum class Reach : std::uint8_t { kWithinGuarantee, kPastGuarantee, kPastUserShare, kPastUserCap };
Reach reach_of(const State& state, const Request& gang);

/// Whether the hosts have room for all of it now.
bool fits_hosts(const State& state, const Request& gang);
/// Whether later jobs of its leaf wait for a gang that has no room. They do only if the running tasks need just end.
bool holds_back_leaf(const State& state, const Request& gang, Reach reach);
/// The same for its user's later jobs, which would otherwise keep that user at the limit.
bool holds_back_user(const State& state, const Request& gang, Reach reach);

/// A job's pending tasks in a partition, as far as room that preemption frees would go to them.
struct Demand {
  Amount claimed;     ///< From any queue.
  Amount in_leaf;     ///< A gang past the guarantee, for which only its own leaf's jobs make way.
  bool last = false;  ///< It has such a gang, so room that was freed for later jobs of the leaf might not reach them.
};
Demand demand_of(const State& state, const App& app, PartitionId partition);

/// On the first hosts that have room, which `fits_hosts` has found.
void start_gang(State& state, Request& gang);

/// Turns away the gangs that could not start even in an idle cluster with every host up.
class GangAdmission {
 public:
  /// Before any host has gone down or any queue has been created, while the limits are at their highest.
  explicit GangAdmission(const State& state);

  /// Of a job that Hadoop's rules accept; empty if there is no reason.
  [[nodiscard]] std::string rejection(JobId job, const Verdict& verdict) const;

 private:
  struct Ceiling {
    Amount maximum;
    Amount user_cap;  ///< Of a leaf, for a user of weight 1.
  };
  struct Gang {
    const Stage& stage;
    Amount size;
    PartitionId partition;
    Amount master;  ///< Zero if its job has none in that partition.
  };

  [[nodiscard]] std::string past_hosts(const Gang& gang) const;
  [[nodiscard]] std::string past_maximum(const Gang& gang, QueueId leaf) const;
  [[nodiscard]] std::string past_user_limit(const Gang& gang, QueueId leaf) const;

  const State& state_;
  const Trace& trace_;
  std::vector<std::vector<Ceiling>> ceilings_;  ///< By listed queue and partition. Empty if the trace has no gang.
};

}  // namespace headroom::capacity::HEADROOM_WIDTH

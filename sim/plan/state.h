#pragma once

#include <vector>

#include "sim/engine/engine.h"
#include "sim/plan/hold.h"
#include "sim/plan/masters.h"
#include "sim/plan/openings.h"

namespace headroom::plan {

/// One plan's books: what waits, and what runs where.
class State {
 public:
  State(Engine& engine, const Configuration& config, const Plan& plan, std::vector<Unit>& units, bool exhaustive);

  /// Sets how many units of a stage wait, other than by starting one. Returns how many did.
  std::int32_t set_waiting(RequestGroup& group, StageId stage, std::int32_t waiting);
  [[nodiscard]] bool has_waiting() const { return waiting_groups_ > 0; }
  /// Whether the group's first unit is allowed and has room. If so, the group's `room` says where.
  bool can_start(RequestGroup& group);
  /// Starts the group's first unit.
  void start(RequestGroup& group, const Parts& parts);
  void release(TaskId id, const Task& task);

  /// How many of a running unit's tasks are on the host.
  [[nodiscard]] std::int32_t tasks_on(TaskId unit, HostId host) const;
  /// Puts a unit in its leaf's list of those that may be warned, by its age, or takes it off.
  void list(TaskId id);
  void unlist(TaskId id);

  Engine& engine;
  const Plan& plan;
  const Day& day;
  Pools pools;
  Hosts hosts;
  mutable Admission admission;  ///< It only remembers its answers.
  Openings openings;
  Masters masters;
  Hold hold;
  std::vector<Unit>& units;     ///< By TaskId, for all plans.
  const bool exhaustive;        ///< Nothing is taken from a cache.
  bool shares_settled = false;  ///< No more reclaims for a share are made for now.
  /// Rises with each Eviction and each unit that it moves. What was found at one step need not be worked out again.
  std::uint64_t trial_step = 0;
  std::vector<std::uint64_t> tried_at;  ///< By HostId: the step at which the last search that tried it began.

 private:
  [[nodiscard]] Rank rank_of(const RequestGroup& group, StageId stage) const;
  void add_request(RequestGroup& group, const Rank& rank, const Request& request);
  void remove_request(RequestGroup& group, std::map<Rank, Request>::iterator request);
  bool find_room_for_master(RequestGroup& group);
  [[nodiscard]] TaskId next_newer(const Consumer& leaf, Time start) const;
  TaskId launch(RequestGroup& group, StageId stage, const Parts& parts);

  std::size_t waiting_groups_ = 0;
};

}  // namespace headroom::plan

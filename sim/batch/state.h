#pragma once

#include <list>
#include <map>
#include <optional>

#include "sim/batch/backlog.h"
#include "sim/batch/bins.h"
#include "sim/batch/planner.h"
#include "sim/batch/shadow.h"
#include "sim/engine/engine.h"
#include "sim/load/host_load.h"

namespace headroom::batch {

/// A unit that has started.
struct Run {
  enum class Pause : std::uint8_t { kNone, kForLoad, kForQueue };

  /// The lower gives way first: what is suspended already, then the lowest queue, then the latest start.
  using VictimRank = std::tuple<bool, std::int32_t, std::int64_t>;

  Request* request = nullptr;
  Time started = 0;
  Booking booking;  ///< Until its limit.
  TaskId task = kNone;
  std::size_t tasks_left = 0;  ///< Of the engine's, which are one for each host.
  Pause pause = Pause::kNone;
  Time paused_at = 0;
  std::int64_t number = 0;  ///< Counts starts.

  [[nodiscard]] const RequestGroup& group() const { return *request->group; }
  [[nodiscard]] VictimRank victim_rank() const { return {pause == Pause::kNone, group().queue->priority, -number}; }
};

/// What would be free if all the work gave way that a queue of this priority may preempt in this way.
struct RoomIfPreempted {
  std::int32_t priority = 0;
  Preempt preempt = Preempt::kNone;
  std::uint64_t number = 0;  ///< Tells it from all that came before.
  FreeRoom free;
};

/// The books: what waits, what runs where, and what is free now and later.
class State {
 public:
  State(Engine& engine, const Configuration& configuration, bool exhaustive);

  /// Whether the group's bins have a place now for each task of a unit, whatever their load and its `tasks_per_host`.
  [[nodiscard]] bool has_places(const RequestGroup& group) const {
    return has_places(*group.size_class, group.demand.tasks);
  }
  [[nodiscard]] bool has_places(SizeClass& size, std::int32_t tasks) const {
    if (exhaustive) size.free = {};
    return size.free.are_enough(tasks, free.gains(), free.changes(),
                                [&](std::int64_t enough) { return free.count(size.task, enough, Allowance()); });
  }
  /// Whether a count of places tells if a unit fits. If not, a search must tell.
  [[nodiscard]] bool any_place_will_do(const RequestGroup& group) const {
    return group.demand.tasks_per_host == 0 && loads.empty() && !group.limits.on_hosts().is_limited() && !exhaustive;
  }
  /// Whether a unit of the group could start now. It may spoil `parts`.
  bool fits(const RequestGroup& group, Parts& parts) const {
    return has_places(group) && (any_place_will_do(group) || find_room(group, parts));
  }
  /// Where a unit of the group could start now.
  bool find_room(const RequestGroup& group, Parts& parts) const;
  /// Where a unit could start now, with no more than `most(bin)` of its tasks in a bin.
  bool find_room(const RequestGroup& group, Parts& parts, auto most) const {
    const Allowance allowance = group.limits.on_hosts();
    return find_room_under_load(group, parts,
                                [&](BinId bin) { return std::min<std::int64_t>(most(bin), allowance(bin)); });
  }
  /// Where a unit could start now under `most(bin)` and the load thresholds, ignoring slot limits on hosts.
  bool find_room_under_load(const RequestGroup& group, Parts& parts, auto most) const {
    return free.find(group.demand, parts, [&](BinId bin) -> std::int64_t {
      return loads.empty() || load_allows(*group.queue, bin) ? most(bin) : 0;
    });
  }
  /// Whether the host meets its loadSched.
  [[nodiscard]] bool meets(const Threshold& threshold, HostId host) const;

  /// Starts a unit that has left its group.
  void start(Request& request, const Parts& parts);
  /// Takes a unit from its group, and starts it.
  void dispatch(Request& request, const Parts& parts);
  void release(TaskId id, const Task& task);
  void post_pending(const Request& request, std::int64_t more);
  /// Only where each host is a bin.
  void set_open(HostId host, bool open);
  void suspend(Run& run, Run::Pause pause);
  void resume(Run& run);

  /// In the order they started.
  [[nodiscard]] const std::list<Run>& runs() const { return runs_; }
  [[nodiscard]] Run& run_of(TaskId task) const { return *run_of_[task]; }
  [[nodiscard]] const std::vector<Run*>& suspended() const { return suspended_; }
  /// The runs that some queue may preempt.
  [[nodiscard]] const std::map<Run::VictimRank, Run*>& preemptable() const { return preemptable_; }
  /// Whether suspended work could run again without its hosts running more than they have cores for.
  [[nodiscard]] bool has_its_cores(const Run& run) const;

  Engine& engine;
  const Configuration& configuration;
  const bool exhaustive;  ///< Nothing is taken from a cache, and every group is tried.
  Bins bins;
  FreeRoom free;
  std::optional<Planner> planner;            ///< Under `conservative`.
  std::vector<std::vector<Shadow>> shadows;  ///< Under `easy`: by pool, and by HostSet::shadow.
  Backlog backlog;
  std::vector<HostLoad> loads;  ///< By HostId; empty if there are no thresholds.
  Time load_changed = 0;
  /// Those that have been worked out since a run last ended or a host changed. Until then they can only shrink.
  std::vector<RoomIfPreempted> rooms_if_preempted;
  std::uint64_t rooms_worked_out = 0;

 private:
  [[nodiscard]] bool load_allows(const Queue& queue, HostId host) const;
  void book(const Run& run, std::int64_t sign);
  void add_load(const Run& run, std::int64_t running, std::int64_t resident);
  void post_lent_cores(const Run& run, std::int64_t sign);
  void count_as_idle(Run& run, std::int64_t sign);
  void set_pause(Run& run, Run::Pause pause);
  void end(Run& run);

  std::list<Run> runs_;
  std::list<Run> spare_runs_;
  std::vector<std::list<Run>::iterator> run_of_;  ///< By TaskId.
  std::vector<Run*> suspended_;
  std::map<Run::VictimRank, Run*> preemptable_;
  std::int64_t starts_ = 0;
  std::vector<std::int64_t> idle_cores_;  ///< By HostId: what suspended work holds.
  Parts on_hosts_;
};

}  // namespace headroom::batch

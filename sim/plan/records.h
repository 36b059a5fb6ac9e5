#pragma once

// What the scheduler remembers of consumers, and of the work that waits and runs.

#include <algorithm>
#include <boost/intrusive/list.hpp>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "sim/accounting/recorder.h"
#include "sim/engine/task.h"
#include "sim/placement/hosts.h"
#include "sim/placement/order.h"
#include "sim/plan/config/configuration.h"

namespace headroom::plan {

struct RequestGroup;
struct Consumer;

/// A set of metrics, one bit each.
using MetricSet = std::uint32_t;
constexpr bool has(MetricSet metrics, std::size_t metric) { return (metrics >> metric & 1U) != 0; }

constexpr std::int64_t above_zero(std::int64_t amount) { return std::max<std::int64_t>(amount, 0); }
inline Resources above_zero(const Resources& amount) { return highest(amount, {}); }

/// The shape of a unit, which is what starts at once: one task, or a whole gang.
struct Shape : TaskShape {
  /// What Openings knows of it while some group has it waiting.
  struct Opening {
    std::int32_t groups = 0;
    HostId only_host = kNone;  ///< If set, no other host has room for it.
    std::int64_t lacks = 0;    ///< Of a gang without room: hosts must gain places for at least so many tasks.
    bool on_hosts = false;     ///< False only if the hosts have no room for it.
    bool in_plan = true;       ///< False only if it needs more than reservations leave.
  };

  PartitionId partition = kDefaultPartition;
  Resources need{};  ///< What all its tasks take.
  MetricSet used = 0;
  MetricSet dominant = 0;  ///< The metrics of which it needs the largest share.
  bool is_master = false;
  std::uint32_t id = 0;
  std::uint32_t mark = 0;  ///< See marks.h.
  mutable Opening opening;
};

/// How far a claimant goes for victims. Each step includes the one before, and only an owner takes the later ones.
enum class VictimScope : std::uint8_t {
  kBorrowers,    ///< Consumers that use what it lent, or have less right to a share.
  kAnyBorrower,  ///< Also outside the pool that is using what it lent.
  kOwnHosts,     ///< Also outsiders on its own hosts, though they borrow nothing by amount.
  kWholeJobs,    ///< A master together with its tasks, wherever they run.
};

/// Room that a waiting unit is to get when its victims' grace is over.
struct Reclaim {
  using Hook = boost::intrusive::list_member_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>>;

  [[nodiscard]] Time due() const { return static_cast<Time>(turn.major); }

  RequestGroup* group = nullptr;
  Rank turn;
  Hook in_group;
  bool by_ownership = false;
  VictimScope scope = VictimScope::kBorrowers;
  bool leaves_some = false;  ///< Whether `left_over` has anything.
  boost::container::small_vector<TaskId, 4> victims;
  Parts parts;
  /// What it expects earlier reclaims' victims to leave over, and so need not keep.
  Resources expects_in_plan{};
  Resources expects_on_host{};
  /// What it will leave over on its host, if it is for one task. Until it is added, what the reclaim before it will.
  Resources left_over{};
};

/// The waiting units of one stage.
struct Request {
  StageId stage = 0;
  std::int32_t waiting = 0;
};

/// A leaf's waiting units of one shape: if the first cannot start, none can. So masters share a group only if their
/// jobs' units have the same shapes too.
struct RequestGroup {
  using ReclaimList =
      boost::intrusive::list<Reclaim, boost::intrusive::member_hook<Reclaim, Reclaim::Hook, &Reclaim::in_group>>;

  [[nodiscard]] StageId first_stage() const { return requests.begin()->second.stage; }
  [[nodiscard]] bool lacks_reclaims() const { return waiting > std::ssize(reclaims); }

  void begin_wait(Time now) {
    since = old_before = now;
    no_hold_before = 0;
    lapses = 0;
  }

  Consumer* leaf = nullptr;
  const Shape* shape = nullptr;
  std::int64_t waiting = 0;
  std::uint64_t failed_in = 0;  ///< The last pass in which it could not start a unit.
  Parts room;                   ///< Where State::can_start found room for one.
  Time since = 0;               ///< When it began to wait or last started a unit.
  Time no_hold_before = 0;      ///< Since the last hold for it came to nothing.
  Time old_before = 0;          ///< No room is held for it behind tasks that started before this.
  int lapses = 0;               ///< How often a hold for its first unit has been given up.
  std::map<Rank, Request> requests;
  ReclaimList reclaims;               ///< Oldest first.
  Time earliest_due = 0;              ///< Of its next reclaim, since the last one came to nothing.
  std::uint64_t claim_failed_in = 0;  ///< The last of the owners' searches in which it found no victims.
  /// The rule under which the claimant on trial may take its running units, as it stood at that step of the trial.
  std::optional<PreemptionRule> verdict;
  std::uint64_t judged_at = 0;
};

/// A running task, or one part of a running gang. The first part stands for the whole unit.
struct Unit {
  RequestGroup* group = nullptr;
  Reclaim* reclaim = nullptr;  ///< The one for which it has been warned.
  Time start = 0;
  Time warned_at = kNever;
  TaskId first = kNone;
  TaskId next_part = kNone;
  TaskId older = kNone;  ///< Among those of its leaf that are not warned.
  TaskId newer = kNone;
  PartitionId label = kNone;  ///< Of its host, if it is on only one.
  bool is_master = false;
  bool had_room_held = false;  ///< So no ratio takes it away again.
  bool on_trial = false;       ///< A victim of the Eviction that is going on.
};

/// The ways in which use is counted.
enum View : std::uint8_t {
  kActual,
  kProjected,    ///< As it will be once every grace period has run out.
  kOnlyMasters,  ///< As it would be if all tasks ended, and their masters stayed.
  kEmpty,
};
constexpr std::array kViews{kActual, kProjected, kOnlyMasters, kEmpty};

/// A plan, or one of its consumers.
struct alignas(64) Consumer {
  struct Use {
    Resources used{};
    Resources below{};  ///< What its children hold; for a leaf, `used`.
    Resources held{};   ///< The larger of `below` and its reservation.
  };

  /// What follows from a Use; negative until it is next asked for.
  struct CachedShares {
    double borrowed_share = -1;
    double richest_child = -1;  ///< The largest borrowed share among its children.
  };

  [[nodiscard]] bool is_exclusive() const { return config->placement == Placement::kExclusive; }
  [[nodiscard]] bool owns(HostId host) const { return std::ranges::binary_search(hosts, host); }

  QueueId id = 0;
  std::uint32_t depth = 0;  ///< 0 for the plan.
  Consumer* parent = nullptr;
  std::vector<Consumer*> children;
  Lineup<RequestGroup> waiting;  ///< Of a leaf: the groups that are not empty, by their first request.
  MetricSet owned = 0;
  MetricSet limited = 0;
  /// Warned units that are to leave it, and to come to it. While it loses it reclaims no share, and while it gains
  /// none is reclaimed from it, or each task that ends would set off another reclaim.
  std::int32_t losing = 0;
  std::int32_t gaining = 0;
  bool reserves = false;
  bool has_own_hosts = false;  ///< It or an ancestor owns whole hosts in this period.
  mutable std::array<CachedShares, kViews.size()> cached;
  const ConsumerConfig* config = nullptr;
  Terms terms;  ///< Of this period, on the hosts that are up.

  /// How far work counts as owned: `terms.owned`, and in each metric that it does not own, what no sibling owns either.
  Resources cover{};
  std::array<Use, kViews.size()> use;
  std::span<const HostId> hosts;  ///< The whole hosts that it and those below it own in this period.

  /// When a window last changed its terms, if windows do not reclaim.
  Time changed_at = 0;

  // Of a leaf.
  TaskId newest = kNone;
  TaskId last_relisted = kNone;  ///< Warnings are cancelled in runs of about one age, so the next belongs near it.
};

/// The two consumers at which the paths of two leaves part.
inline std::pair<const Consumer*, const Consumer*> sides(const Consumer* a, const Consumer* b) {
  while (a->depth > b->depth) a = a->parent;
  while (b->depth > a->depth) b = b->parent;
  while (a->parent != b->parent) {
    a = a->parent;
    b = b->parent;
  }
  return {a, b};
}

}  // namespace headroom::plan

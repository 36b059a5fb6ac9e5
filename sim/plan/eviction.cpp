#include "sim/plan/eviction.h"

#include <ranges>
#include <utility>

namespace headroom::plan {
namespace {

/// A search gives up after so many hosts and leaves that it has tried in vain. An owner's tries them all.
constexpr std::int64_t kMissesForRatio = 16;
constexpr std::int64_t kMissesForPriority = 64;

}  // namespace

Eviction::Eviction(State& state, RequestGroup& group, View view, VictimScope scope)
    : state_(state),
      group_(group),
      leaf_(*group.leaf),
      shape_(*group.shape),
      view_(view),
      scope_(scope),
      gains_before_(state.hosts.gains()) {
  ++state_.trial_step;
  state_.pools.suppose(leaf_, view_, shape_.need, 1);  // Both sides are compared as they would be after the move.
}

void Eviction::undo() {
  if (std::exchange(undone_, true)) return;
  if (placed_) state_.hosts.occupy(leaf_, shape_, parts_, -1);
  for (const Victim& victim : victims_ | std::views::reverse) move(victim.unit, 1);
  state_.pools.suppose(leaf_, view_, shape_.need, -1);
  state_.hosts.forget_gains_after(gains_before_);
}

bool Eviction::evict(TaskId id) {
  const Unit& unit = state_.units[id];
  if (unit.reclaim != nullptr || unit.on_trial || !rule_against(id)) return false;
  const std::size_t before = victims_.size();
  const std::optional<PreemptionRule> rule = !unit.is_master || evict_tasks_of(id) ? rule_against(id) : std::nullopt;
  if (!rule) {
    spare_from(before);
    return false;
  }
  move(id, -1);
  victims_.push_back({id, *rule});
  return true;
}

/// A master goes only once it is all that its job has, since its tasks would die with it, unwarned.
bool Eviction::evict_tasks_of(TaskId master) {
  const Engine& engine = state_.engine;
  for (TaskId task = engine.task(master).in_job.after; task != kNone; task = engine.task(task).in_job.after) {
    const TaskId first = state_.units[task].first;
    if (state_.units[first].reclaim != nullptr || state_.units[first].on_trial) continue;
    if (scope_ != VictimScope::kWholeJobs || !evict(first)) return false;
  }
  return true;
}

void Eviction::move(TaskId unit, std::int32_t sign) {
  const RequestGroup& group = *state_.units[unit].group;
  ++state_.trial_step;
  state_.units[unit].on_trial = sign < 0;
  state_.pools.suppose(*group.leaf, view_, group.shape->need, sign);
  if (group.shape->is_master) state_.masters.add(group, state_.engine.task(unit).host, sign);
  for (TaskId part = unit; part != kNone; part = state_.units[part].next_part) {
    const Task& task = state_.engine.task(part);
    state_.hosts.occupy(*group.leaf, group.shape->size, task.host, task.count * sign);
  }
}

void Eviction::spare_from(std::size_t count) {
  for (; victims_.size() > count; victims_.pop_back()) move(victims_.back().unit, 1);
}

// In what order.

bool Eviction::gives_up(Right grounds) const {
  return misses_ >= (grounds == Right::kIfRicher ? kMissesForRatio : kMissesForPriority) &&
         (grounds == Right::kIfRicher || state_.pools.nearest_cover(leaf_, view_, shape_, 0).depth == 0);
}

/// Offers the units below a consumer until `visit` returns true or the search gives up: the lowest priority, most
/// over-used and newest first. For a fairer share, a leaf is left alone from the first unit that it may keep.
template <typename Visit>
bool Eviction::offer_units(const Consumer& consumer, Right grounds, Visit& visit) {
  for (TaskId unit = consumer.newest; unit != kNone; unit = state_.units[unit].older) {
    ++offered_;
    const PartitionId label = state_.units[unit].label;
    if (needs_host_ && label != kNone && !label_serves(state_.engine.cluster(), label, shape_.partition)) continue;
    if (grounds == Right::kIfRicher && !state_.units[unit].on_trial && !rule_against(unit)) {
      ++misses_;
      return gives_up(grounds);
    }
    if (visit(unit) || gives_up(grounds)) return true;
  }
  return borrowers_->of(consumer).any_of([&](const Consumer& child) { return offer_units(child, grounds, visit); });
}

template <typename Visit>
void Eviction::offer_siblings(const Consumer& own, Visit& visit) {
  const double claimant = state_.pools.dominant_share(own, view_, group_);
  borrowers_->of(*own.parent).any_of([&](const Consumer& other) {
    const Right grounds = right(own, other, owns_within(own));
    // The search ends where all that follow have a better priority, or a smaller share.
    if (grounds == Right::kNone) return &other != &own && other.gaining == 0;
    if (grounds == Right::kIfRicher && state_.pools.borrowed_share(other, view_) < claimant) return true;
    return offer_units(other, grounds, visit);
  });
}

/// Goes from the outermost pool inwards, so that no sibling is killed only to reclaim in its turn.
template <typename Visit>
bool Eviction::candidates(const Consumer& within, Visit& visit) {
  bool found = false;
  auto look = [&](TaskId unit) { return found = visit(unit); };
  for (const Consumer* pool = &within; pool != &leaf_ && !found;) {
    const Consumer* own = &leaf_;
    while (own->parent != pool) own = own->parent;
    const std::int64_t before = std::exchange(misses_, 0);  // Each pool gets a search of its own.
    offer_siblings(*own, look);
    misses_ += before;
    pool = own;
  }
  return found;
}

// How many.

bool Eviction::search(const Borrowers& borrowers) {
  borrowers_ = &borrowers;
  // Room under a limit must come from below that limit, so it is found first; it frees room on hosts too.
  std::optional<Obstacle> obstacle;
  while ((obstacle = state_.pools.obstacle(leaf_, view_, shape_, 0)) && obstacle->consumer->depth > 0) {
    if (obstacle->kind == Obstacle::Kind::kGate) break;
    if (obstacle->kind != Obstacle::Kind::kLimit || !remove_obstacle(*obstacle)) return false;
  }
  if (!make_room()) return false;
  while ((obstacle = state_.pools.obstacle(leaf_, view_, shape_, 0))) {
    if (obstacle->consumer->depth > 0 || !remove_obstacle(*obstacle)) return false;
  }
  return conclude();
}

bool Eviction::repeat(const Reclaim& reclaim) {
  if (!fits()) parts_ = reclaim.parts;  // Free room may have made some kills needless.
  for (const TaskId unit : reclaim.victims) evict(unit);
  return conclude();
}

bool Eviction::remove_obstacle(const Obstacle& obstacle) {
  auto take = [&](TaskId unit) { return has(state_.units[unit].group->shape->used, obstacle.metric) && evict(unit); };
  return candidates(*obstacle.consumer, take);
}

bool Eviction::fits() { return state_.hosts.find_room(leaf_, shape_, parts_); }

bool Eviction::make_room() {
  if (fits()) return true;
  const std::uint64_t search = state_.trial_step;
  auto try_hosts = [&](TaskId unit) {
    for (TaskId part = unit; part != kNone; part = state_.units[part].next_part) {
      if (try_host(state_.engine.task(part).host, unit, search)) return true;
    }
    return false;
  };
  needs_host_ = true;
  const bool room = candidates(state_.pools.top(), try_hosts);
  needs_host_ = false;
  return room || (scope_ >= VictimScope::kOwnHosts && clear_an_own_host(search));
}

/// Clears the host, unless it does not suit the unit or this search has tried it.
bool Eviction::try_host(HostId host, TaskId first_choice, std::uint64_t search) {
  if (std::exchange(state_.tried_at[host], search) == search) return false;
  if (!state_.hosts.serves(host, shape_) || !shape_.size.fits_in(state_.hosts.sizes()[host])) return false;
  const std::size_t victims = victims_.size();
  if (clear(host, first_choice)) return true;
  if (victims_.size() == victims) ++misses_;
  return false;
}

/// The leaf's hosts first, then its ancestors'.
bool Eviction::clear_an_own_host(std::uint64_t search) {
  for (const Consumer* consumer = &leaf_; consumer->parent != nullptr; consumer = consumer->parent) {
    for (const HostId host : consumer->hosts) {
      const TaskId newest = state_.engine.last_task_on(host);
      if (newest != kNone && try_host(host, state_.units[newest].first, search)) return true;
    }
  }
  return false;
}

/// Takes from one host, newest first, as long as that gains the claimant's tasks a place. True once they all have one.
bool Eviction::clear(HostId host, TaskId first_choice) {
  std::size_t useful = victims_.size();
  std::int64_t places = state_.hosts.room_for(leaf_, shape_, host);
  MetricSet lacking = lacking_on(host, places + 1);
  const auto completes = [&](TaskId unit) {
    if (!helps(unit, host, lacking)) return false;
    // Owning one of a unit's hosts gives the claimant no right to the unit's room on another.
    if (scope_ >= VictimScope::kOwnHosts && !rule_by_amounts(unit) && !owns_host_against(unit, host)) return false;
    if (!evict(unit)) return false;
    const std::int64_t gained = state_.hosts.room_for(leaf_, shape_, host);
    lacking = lacking_on(host, gained + 1);
    if (gained <= places) return false;
    places = gained;
    useful = victims_.size();
    if (places < shape_.tasks) return fits();
    parts_ = {{host, shape_.tasks}};
    return true;
  };
  if (completes(first_choice)) return true;
  for (TaskId task = state_.engine.last_task_on(host); task != kNone; task = state_.engine.task(task).on_host.before) {
    if (completes(state_.units[task].first)) return true;
  }
  spare_from(useful);
  return false;
}

/// The metrics in which the host is short of room for so many of the claimant's tasks.
MetricSet Eviction::lacking_on(HostId host, std::int64_t places) const {
  const std::int64_t tasks = std::max<std::int64_t>(places, shape_.tasks_per_host);
  MetricSet lacking = 0;
  for (std::size_t metric = 0; metric < state_.pools.metrics(); ++metric) {
    if (state_.hosts.free(host)[metric] < shape_.size[metric] * tasks) lacking |= 1U << metric;
  }
  return lacking;
}

bool Eviction::helps(TaskId unit, HostId host, MetricSet lacking) const {
  return (state_.units[unit].group->shape->used & lacking) != 0 || state_.hosts.is_exclusive(host) ||
         leaf_.is_exclusive();
}

bool Eviction::conclude() {
  placed_ = !state_.pools.obstacle(leaf_, view_, shape_, 0) &&
            (state_.hosts.place_on(leaf_, shape_, parts_) || state_.hosts.place(leaf_, shape_, parts_));
  if (placed_ && shape_.is_master &&
      (state_.hold.bars_masters() || state_.masters.crowded_out(group_, parts_[0].host) != kNone))
    return false;
  for (std::size_t index = victims_.size(); placed_ && index-- > 0;) {
    const TaskId unit = victims_[index].unit;
    if (!can_spare(unit)) continue;
    move(unit, 1);
    if (state_.pools.obstacle(leaf_, view_, shape_, 0)) {
      move(unit, -1);
    } else {
      victims_.erase(victims_.begin() + static_cast<std::ptrdiff_t>(index));
    }
  }
  return placed_ && std::ranges::none_of(victims_, [&](const Victim& victim) { return provokes_owner(victim); });
}

/// A task may run partly on what its consumer owns. If taking it for a share left that consumer an owner's unit with
/// no room, each side would reclaim from the other in turn.
bool Eviction::provokes_owner(const Victim& victim) {
  if (victim.rule == PreemptionRule::kOwnership || !state_.pools.has_owners()) return false;
  const RequestGroup& group = *state_.units[victim.unit].group;
  const Consumer& loser = *group.leaf;
  const std::uint32_t depth = sides(&leaf_, &loser).second->depth;
  const auto would_reclaim = [&](const Shape& shape) {
    Parts room;
    return state_.pools.nearest_cover(loser, view_, shape, 1).depth >= depth &&
           !state_.hosts.find_room(loser, shape, room);
  };
  return would_reclaim(*group.shape) || std::ranges::any_of(loser.waiting, [&](const auto& entry) {
           return entry.item->lacks_reclaims() && would_reclaim(*entry.item->shape);
         });
}

/// Whether the victim's hosts still have room for it beside the claimant, and its master stays.
bool Eviction::can_spare(TaskId unit) const {
  const RequestGroup& group = *state_.units[unit].group;
  for (TaskId part = unit; part != kNone; part = state_.units[part].next_part) {
    const Task& task = state_.engine.task(part);
    if (!state_.hosts.takes_back(*group.leaf, group.shape->size, task.host, task.count)) return false;
  }
  const TaskId oldest = state_.engine.first_task_of(state_.engine.task(unit).job);
  return oldest == unit || !state_.units[oldest].is_master || !state_.units[oldest].on_trial;
}

}  // namespace headroom::plan

// Who has the better right to a running unit's room: its own consumer, or the claimant on trial.

#include "sim/plan/eviction.h"

namespace headroom::plan {

/// Whether the claimant stands on ownership against the siblings of `own`, which is its leaf or an ancestor.
bool Eviction::owns_within(const Consumer& own) const {
  if (scope_ == VictimScope::kBorrowers) return state_.pools.covers(own, view_, shape_, 0);
  return state_.pools.nearest_cover(leaf_, view_, shape_, 0).depth >= own.depth;
}

Eviction::Right Eviction::right(const Consumer& own, const Consumer& other, bool owns) const {
  if (&own == &other) return Right::kNone;
  if (owns) return Right::kOwnership;
  if (own.terms.ratio == 0 || own.terms.priority > other.terms.priority) return Right::kNone;
  if (view_ == kProjected && state_.shares_settled) return Right::kNone;
  if (own.terms.priority < other.terms.priority) return Right::kPriority;
  return view_ == kProjected && (own.losing > 0 || other.gaining > 0) ? Right::kNone : Right::kIfRicher;
}

/// Where windows do not reclaim: whether the unit ran when one changed the terms of either side. What the claimant
/// owned when the unit started, it may take all the same.
bool Eviction::outlasts_window(TaskId id) const {
  const Unit& unit = state_.units[id];
  const auto [own, other] = sides(&leaf_, unit.group->leaf);
  bool changed = false;
  for (const Consumer* side = unit.group->leaf; side != other->parent; side = side->parent)
    changed |= side->changed_at > unit.start;
  for (const Consumer* side = &leaf_; side != own->parent; side = side->parent) {
    const Resources& owned = side->changed_at > unit.start
                                 ? side->config->terms[state_.day.period_at(unit.start).index].owned
                                 : side->terms.owned;
    if (state_.pools.covers(*side, view_, shape_, 0) && side->use[view_].below.only(side->owned).fits_in(owned))
      return false;
    changed |= side->changed_at > unit.start;
  }
  return changed;
}

/// None if the right of the group's running units is as good as the claimant's.
std::optional<PreemptionRule> Eviction::judge(const RequestGroup& group) const {
  const Pools& pools = state_.pools;
  const auto [own, other] = sides(&leaf_, group.leaf);
  const Right grounds = right(*own, *other, owns_within(*own));
  if (grounds == Right::kNone) return {};
  // A victim that has come to own its unit during the grace still goes, if it has reclaimed another in its place.
  const bool replaced = view_ == kActual && grounds == Right::kOwnership && group.leaf->gaining > 0;
  if (!replaced && pools.nearest_cover(*group.leaf, view_, *group.shape, 0).depth >= other->depth) return {};
  if (grounds == Right::kOwnership) return PreemptionRule::kOwnership;
  if (grounds == Right::kPriority) return PreemptionRule::kSharePriority;
  const double claimant = pools.dominant_share(*own, view_, group_);
  const double after = pools.dominant_share(*other, view_, group, -1);
  if (after < claimant || (after == claimant && pools.dominant_share(*other, view_, group) == claimant)) return {};
  return PreemptionRule::kShareRatio;
}

std::optional<PreemptionRule> Eviction::rule_by_amounts(TaskId id) {
  RequestGroup& group = *state_.units[id].group;
  if (std::exchange(group.judged_at, state_.trial_step) != state_.trial_step || state_.exhaustive)
    group.verdict = judge(group);
  return group.verdict;
}

/// Whether the claimant stands on ownership of this host against the unit's consumer.
bool Eviction::owns_host_against(TaskId unit, HostId host) const {
  const auto [own, other] = sides(&leaf_, state_.units[unit].group->leaf);
  return own != other && own->owns(host) && owns_within(*own);
}

/// Whether a part of the unit is on a host that the claimant owns, or its master is and whole jobs may go.
bool Eviction::is_on_owned_host(TaskId unit) const {
  const Engine& engine = state_.engine;
  for (TaskId part = unit; part != kNone; part = state_.units[part].next_part) {
    if (owns_host_against(unit, engine.task(part).host)) return true;
  }
  const TaskId oldest = engine.first_task_of(engine.task(unit).job);
  return scope_ == VictimScope::kWholeJobs && state_.units[oldest].is_master &&
         owns_host_against(unit, engine.task(oldest).host);
}

std::optional<PreemptionRule> Eviction::rule_against(TaskId id) {
  if (!state_.plan.reclaim_on_window_change && outlasts_window(id)) return {};
  std::optional<PreemptionRule> rule = rule_by_amounts(id);
  if (rule == PreemptionRule::kShareRatio && state_.units[id].had_room_held) rule.reset();
  return !rule && scope_ >= VictimScope::kOwnHosts && is_on_owned_host(id) ? PreemptionRule::kOwnership : rule;
}

}  // namespace headroom::plan

// Who has the better right to a running unit's room: its own consumer, or the claimant on trial.

#include "sim/plan/eviction.h"

namespace headroom::plan {

/// Whether the claimant stands on ownership against the siblings of `own`, which is its leaf or an ancestor.
bool Eviction::owns_within(const Node& own) const {
  if (reach_ == Reach::kRivals) return state_.pools.covers(own, view_, shape_, 0);
  return state_.pools.nearest_cover(leaf_, view_, shape_, 0).depth >= own.depth;
}

Eviction::Right Eviction::right(const Node& own, const Node& other, bool owns) const {
  if (&own == &other) return Right::kNone;
  if (owns) return Right::kOwnership;
  if (own.terms.ratio == 0 || own.terms.priority > other.terms.priority) return Right::kNone;
  if (view_ == kProjected && state_.shares_settled) return Right::kNone;
  if (own.terms.priority < other.terms.priority) return Right::kPriority;
  return view_ == kProjected && (own.losing > 0 || other.gaining > 0) ? Right::kNone : Right::kIfRicher;
}

/// Whether the claimant has no more against this leaf than that it is richer.
bool Eviction::is_only_fairer(const Node& leaf) const {
  const auto [own, other] = sides(&leaf_, &leaf);
  return right(*own, *other, owns_within(*own)) == Right::kIfRicher;
}

/// Whether the claimant has no more against any sibling of `own` than that it is richer.
bool Eviction::is_among_equals(const Node& own) const {
  return own.parent->last_priority == own.terms.priority && !owns_within(own);
}

/// None if the right of the line's running units is as good as the claimant's.
std::optional<PreemptionRule> Eviction::judge(const Line& line) const {
  const Pools& pools = state_.pools;
  const auto [own, other] = sides(&leaf_, line.leaf);
  const Right claim = right(*own, *other, owns_within(*own));
  if (claim == Right::kNone) return {};
  // A victim that has come to own its unit during the grace still goes, if it has claimed another in its place.
  const bool replaced = view_ == kActual && claim == Right::kOwnership && line.leaf->gaining > 0;
  if (!replaced && pools.nearest_cover(*line.leaf, view_, *line.shape, 0).depth >= other->depth) return {};
  if (claim == Right::kOwnership) return PreemptionRule::kOwnership;
  if (claim == Right::kPriority) return PreemptionRule::kSharePriority;
  const double claimant = pools.standing(*own, view_, line_);
  const double after = pools.standing(*other, view_, line, -1);
  if (after < claimant || (after == claimant && pools.standing(*other, view_, line) == claimant)) return {};
  return PreemptionRule::kShareRatio;
}

std::optional<PreemptionRule> Eviction::rule_by_amounts(TaskId id) {
  Line& line = *state_.units[id].line;
  if (std::exchange(line.judged_at, state_.trial_step) != state_.trial_step) line.verdict = judge(line);
  return line.verdict;
}

/// Whether the claimant stands on ownership of this host against the unit's consumer.
bool Eviction::may_turn_out(TaskId unit, HostId host) const {
  const auto [own, other] = sides(&leaf_, state_.units[unit].line->leaf);
  return own != other && own->owns(host) && owns_within(*own);
}

/// Whether a part of it is on such a host, or its master is and whole jobs may go.
bool Eviction::trespasses(TaskId unit) const {
  const Engine& engine = state_.engine;
  for (TaskId part = unit; part != kNone; part = state_.units[part].next_part) {
    if (may_turn_out(unit, engine.task(part).host)) return true;
  }
  const TaskId oldest = engine.first_task_of(engine.task(unit).job);
  return reach_ == Reach::kWholeJobs && state_.units[oldest].is_master && may_turn_out(unit, engine.task(oldest).host);
}

std::optional<PreemptionRule> Eviction::rule_by_amounts_or_hosts(TaskId id) {
  const std::optional<PreemptionRule> rule = rule_by_amounts(id);
  return !rule && trespasses(id) ? PreemptionRule::kOwnership : rule;
}

}  // namespace headroom::plan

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

/// What all on the host hold, but for those siblings that would be left with less than this standing.
Resources Eviction::most_to_gain(HostId host, double standing) const {
  const Engine& engine = state_.engine;
  Resources most{};
  for (TaskId task = engine.first_task_on(host); task != kNone; task = engine.task(task).on_host.after) {
    const Unit& unit = state_.units[state_.units[task].first];
    const Node* side = unit.line->leaf;
    while (side != nullptr && side->parent != leaf_.parent) side = side->parent;
    if (unit.claim != nullptr || (side != nullptr && state_.pools.most_without(*side, view_, *unit.line) < standing))
      continue;
    for (std::size_t metric = 0; metric < state_.pools.metrics(); ++metric) {
      most[metric] += unit.line->shape->size[metric] * engine.task(task).count;
    }
  }
  return most;
}

/// As `clear`, for one task among equals. What is too little for it is too little for a richer sibling, and those come
/// next, to try the same few hosts.
bool Eviction::clear_unless_hopeless(HostId host, TaskId first_choice, double standing) {
  state_.yields.resize(state_.tried_at.size());
  HostYield& known = state_.yields[host];
  const bool holds = known.step == state_.notice_step && known.pool == leaf_.parent && known.standing <= standing;
  for (std::size_t metric = 0; holds && metric < state_.pools.metrics(); ++metric) {
    if (state_.hosts.free(host)[metric] + known.most[metric] < shape_.size[metric]) return false;
  }
  if (clear(host, first_choice)) return true;
  // Most hosts fail but once before something changes.
  if (std::exchange(known.failed_at, state_.notice_step) != state_.notice_step) return false;
  if (!holds || known.standing < standing)
    known = {state_.notice_step, state_.notice_step, leaf_.parent, standing, most_to_gain(host, standing)};
  return false;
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

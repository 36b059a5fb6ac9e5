#include "sim/plan/reclaim.h"

#include <utility>

#include "sim/plan/eviction.h"

namespace headroom::plan {
namespace {

/// Shares in several metrics can chase each other in a circle, so only so many rounds follow one change in demand.
constexpr int kMostRounds = 10;

/// Not below 0.
Resources less(Resources amount, const Resources& other, std::int64_t times = 1) {
  for (std::size_t metric = 0; metric < kMaxResourceTypes; ++metric) {
    amount[metric] = std::max<std::int64_t>(amount[metric] - other[metric] * times, 0);
  }
  return amount;
}

}  // namespace

// Who claims.

void Reclaim::survey_rivals() {
  const Pools& pools = state_.pools;
  for (Node& node : state_.pools.nodes()) {
    node.ceiling = -1;
    rivals_[node.id] = {};
    if (node.newest == kNone) continue;
    const Shape& shape = *state_.units[node.newest].line->shape;
    for (Node* above = &node; above->parent != nullptr && !pools.covers(*above, kProjected, shape, 0);
         above = above->parent) {
      if (above->gaining == 0) above->ceiling = std::max(above->ceiling, pools.standing(*above, kProjected, shape, -1));
    }
  }
  for (const Node& node : pools.nodes()) {
    if (node.parent == nullptr || (node.ceiling < 0 && !pools.borrows(node, kProjected))) continue;
    Rivals& rivals = rivals_[node.parent->id];
    rivals.priority = std::max(rivals.priority, node.terms.priority);
    rivals.second = std::max(rivals.second, std::min(rivals.first, node.ceiling));
    rivals.first = std::max(rivals.first, node.ceiling);
  }
  surveyed_at_ = claims_made_;
}

/// A quick test that most waiting units fail: whether anyone borrows with less right than the unit would.
bool Reclaim::has_prospects(const Line& line) const {
  const Pools& pools = state_.pools;
  if (!line.claims.empty() && line.claims.back()->leaves_on_host != Resources{}) return true;
  bool owner = false;
  for (const Node* node = line.leaf; node->parent != nullptr; node = node->parent) {
    const Rivals& rivals = rivals_[node->parent->id];
    owner = owner || pools.covers(*node, kProjected, *line.shape, 1);
    if (rivals.priority > (owner ? 0 : node->terms.priority)) return true;
    const double richest = node->ceiling == rivals.first ? rivals.second : rivals.first;
    if (richest >= 0 && node->losing == 0 && richest >= pools.standing(*node, kProjected, *line.shape, 1)) return true;
  }
  return false;
}

/// Whether its next unit lies within what its leaf or an ancestor owns.
bool Reclaim::is_owner(const Line& line) const {
  return state_.pools.nearest_cover(*line.leaf, kProjected, *line.shape, 1).depth > 0;
}

/// A leaf claims a share only for its first unit that has no claim yet. What it owns, it claims for any.
Line* Reclaim::next_claimant(Node& leaf, const Line* failed) const {
  bool first = true;
  for (const auto& [rank, line] : leaf.waiting) {
    if (line->waiting == std::ssize(line->claims)) continue;
    const bool eligible = std::exchange(first, false) || is_owner(*line);
    if (failed == nullptr && eligible && has_prospects(*line)) return line;
    if (line == failed) failed = nullptr;
    if (!state_.pools.could_cover(leaf, kProjected)) break;
  }
  return nullptr;
}

void Reclaim::give_notice() {
  if (state_.demanding().empty()) return;
  const std::uint64_t claims_before = claims_made_;
  state_.shares_settled = rounds_ >= kMostRounds;
  survey_rivals();
  lines_.clear();
  for (Node* leaf : state_.demanding()) {
    if (Line* line = next_claimant(*leaf, nullptr)) lines_.push_back(line);
  }
  sorter_.begin(lines_, kProjected, 0);
  while (Line* line = sorter_.next()) {
    const bool claimed = has_prospects(*line) && claim(*line);
    sorter_.update(*line->leaf, next_claimant(*line->leaf, claimed ? nullptr : line));
  }
  if (claims_made_ > claims_before) ++rounds_;
}

bool Reclaim::claim(Line& line) {
  if (claim_what_is_left_over(line) || try_claim(line, false)) return true;
  if (surveyed_at_ != claims_made_) survey_rivals();  // So that those behind it need not search in vain.
  return is_owner(line) && (try_claim(line, true) || displace_weaker_claims(line));
}

bool Reclaim::try_claim(Line& line, bool any_borrower) {
  Claim claim{.line = &line};
  Time due = line.earliest_due;
  {
    Eviction eviction(state_, line, kProjected, any_borrower);
    if (!eviction.search()) return false;
    if (eviction.victims().empty()) {
      // It is to have what other claims' victims leave over.
      if (claims_.empty()) return false;
      due = static_cast<Time>((line.claims.empty() ? claims_.rbegin()->second : *line.claims.back()).turn.major);
    }
    claim.parts = eviction.parts();
    claim.by_ownership = state_.pools.nearest_cover(*line.leaf, kProjected, *line.shape, 0).depth > 0;
    for (const auto& [id, rule] : eviction.victims()) {
      Unit& unit = state_.units[id];
      if (unit.noticed == kNever) {
        unit.noticed = state_.engine.now();
        state_.engine.warn(id, rule);
      }
      // Even with no grace a unit lasts a millisecond, so that every instant comes to an end.
      due = std::max({due, unit.noticed + unit.line->leaf->consumer->reclaim_grace, state_.engine.task(id).start + 1});
      claim.victims.push_back(id);
    }
  }
  for (const TaskId victim : claim.victims) {
    const Task& task = state_.engine.task(victim);
    if (line.shape->tasks > 1 || task.host != claim.parts[0].host) continue;
    claim.leaves_on_host = less(claim.leaves_on_host, state_.units[victim].line->shape->size, -task.count);
  }
  claim.leaves_on_host = less(claim.leaves_on_host, line.shape->size);
  lodge(std::move(claim), due);
  return true;
}

/// One large victim makes room for several small units.
bool Reclaim::claim_what_is_left_over(Line& line) {
  if (line.claims.empty() || line.claims.back()->leaves_on_host == Resources{}) return false;
  const Claim& last = *line.claims.back();
  const Resources& size = line.shape->size;
  const Resources rest = less(size, last.leaves_on_host);
  if (rest == size || less(rest, state_.hosts.free(last.parts[0].host)) != Resources{}) return false;
  if (state_.pools.bar(*line.leaf, kProjected, *line.shape, 1)) return false;
  lodge({.line = &line,
         .by_ownership = is_owner(line),
         .parts = last.parts,
         .expects_on_host = less(size, rest),
         .leaves_on_host = less(last.leaves_on_host, size)},
        static_cast<Time>(last.turn.major));
  return true;
}

void Reclaim::lodge(Claim claim, Time due) {
  Line& line = *claim.line;
  for (std::size_t metric = 0; metric < state_.pools.metrics(); ++metric) {
    std::int64_t lacking = line.shape->need[metric] - state_.pools.spare(kActual, metric);
    for (const TaskId victim : claim.victims) lacking -= state_.units[victim].line->shape->need[metric];
    claim.expects_in_plan[metric] = std::max<std::int64_t>(lacking, 0);
  }
  const Rank turn = claim.turn = {static_cast<std::uint64_t>(due), ++claims_made_};
  Claim& made = claims_.emplace_hint(claims_.end(), turn, std::move(claim))->second;
  made.in_line = line.claims.insert(line.claims.end(), &made);
  apply(made, 1);
}

/// An owner may take over the victims of claims to a mere share. Their notice runs on.
bool Reclaim::displace_weaker_claims(Line& line) {
  std::vector<Claim*> weaker;
  for (auto& [turn, claim] : claims_) {
    if (!claim.by_ownership) weaker.push_back(&claim);
  }
  if (weaker.empty()) return false;
  for (Claim* claim : weaker) apply(*claim, -1);
  const bool claimed = is_owner(line) && try_claim(line, true);  // Its siblings have their units back.
  const auto shares_a_host = [&](const Part& part) {
    return std::ranges::count(line.claims.back()->parts, part.host, &Part::host) > 0;
  };
  const auto taken_over = [&](TaskId victim) { return state_.units[victim].claim != nullptr; };
  for (Claim* claim : weaker) {
    if (claimed &&
        (std::ranges::any_of(claim->parts, shares_a_host) || std::ranges::any_of(claim->victims, taken_over))) {
      forget(*claim);
    } else {
      apply(*claim, 1);
    }
  }
  return claimed;
}

// A claim's life.

/// Counts the claim's unit and its victims as moved already, or with -1 undoes that.
void Reclaim::apply(Claim& claim, std::int32_t sign) {
  state_.pools.add(*claim.line->leaf, kProjected, claim.line->shape->need, sign);
  for (const TaskId id : claim.victims) {
    Unit& victim = state_.units[id];
    victim.claim = sign > 0 ? &claim : nullptr;
    sign > 0 ? state_.unlist(id) : state_.list(id);
    const Node* pool = sides(claim.line->leaf, victim.line->leaf).first->parent;
    for (Node* node = claim.line->leaf; node != pool; node = node->parent) node->gaining += sign;
    for (Node* node = victim.line->leaf; node != pool; node = node->parent) node->losing += sign;
    state_.pools.add(*victim.line->leaf, kProjected, victim.line->shape->need, -sign);
  }
  keep_room(claim, sign);
}

/// Keeps from others the room that the claim needs beyond what its victims will free.
void Reclaim::keep_room(const Claim& claim, std::int32_t sign) {
  Node& leaf = *claim.line->leaf;
  Resources in_plan = less(claim.line->shape->need, claim.expects_in_plan);
  for (const TaskId victim : claim.victims) in_plan = less(in_plan, state_.units[victim].line->shape->need, 1);
  state_.pools.add(leaf, kActual, in_plan, sign);

  for (const Part& part : claim.parts) {
    Resources on_host = less(less({}, claim.line->shape->size, -part.tasks), claim.expects_on_host);
    bool whole = leaf.consumer->placement == Placement::kExclusive;
    if (whole && claim.victims.empty() && claim.expects_on_host != Resources{}) continue;  // Another keeps it.
    for (const TaskId victim : claim.victims) {
      for (TaskId id = victim; id != kNone; id = state_.units[id].next_part) {
        if (state_.engine.task(id).host != part.host) continue;
        on_host = less(on_host, state_.units[id].line->shape->size, state_.engine.task(id).count);
        whole |= state_.units[id].line->leaf->consumer->placement == Placement::kExclusive;
      }
    }
    state_.hosts.keep(part.host, on_host, whole, sign);
  }
}

void Reclaim::forget(Claim& claim) {
  for (const TaskId victim : claim.victims) {
    if (state_.units[victim].claim == nullptr) state_.units[victim].noticed = kNever;
  }
  claim.line->claims.erase(claim.in_line);
  claims_.erase(Rank(claim.turn));
}

void Reclaim::withdraw(Claim& claim) {
  apply(claim, -1);
  forget(claim);
}

void Reclaim::review(Line& line) {
  while (!line.claims.empty()) {
    Claim& newest = *line.claims.back();
    const bool has_enough =
        newest.by_ownership && state_.pools.nearest_cover(*line.leaf, kProjected, *line.shape, 0).depth == 0;
    if (std::ssize(line.claims) <= line.waiting && !has_enough) return;
    withdraw(newest);
  }
}

void Reclaim::victim_leaves(TaskId unit) {
  Claim& claim = *state_.units[unit].claim;
  apply(claim, -1);
  claim.victims.erase(std::ranges::find(claim.victims, unit));
  if (claim.victims.empty() && !claim.by_ownership) {
    forget(claim);  // The room goes to whoever has the best right to it now.
    return;
  }
  apply(claim, 1);
  if (!claim.victims.empty()) return;
  auto entry = claims_.extract(claim.turn);
  entry.key().major = claim.turn.major = 0;  // At once, and before all that need a kill.
  claims_.insert(std::move(entry));
}

void Reclaim::host_goes_down(HostId host) {
  for (auto at = claims_.begin(); at != claims_.end();) {
    Claim& claim = (at++)->second;
    if (std::ranges::count(claim.parts, host, &Part::host) > 0) withdraw(claim);
  }
}

Time Reclaim::next_due() const { return claims_.empty() ? kNever : static_cast<Time>(claims_.begin()->first.major); }

void Reclaim::settle_first() {
  const Claim claim = claims_.begin()->second;
  withdraw(claims_.begin()->second);
  Line& line = *claim.line;
  Eviction::Victims victims;
  Parts parts;
  {
    Eviction eviction(state_, line, kActual, true);
    if (!eviction.repeat(claim)) {
      // It may have counted on a claim that is not due yet. Without a pause, it would be made and fail for ever.
      const Time now = state_.engine.now();
      const auto later = claims_.lower_bound({static_cast<std::uint64_t>(now + 1), 0});
      line.earliest_due = later == claims_.end() ? now + kSecond : static_cast<Time>(later->first.major);
      return;
    }
    victims = eviction.victims();
    parts = eviction.parts();
  }
  for (const auto& [unit, rule] : victims) state_.engine.preempt(unit, rule);
  state_.hosts.place_on(*line.leaf, *line.shape, parts);
  state_.start(line, parts);
  review(line);
  state_.engine.let_jobs_react();
}

}  // namespace headroom::plan

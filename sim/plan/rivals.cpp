#include "sim/plan/rivals.h"

#include <bit>
#include <utility>

namespace headroom::plan {

void Rivals::survey() {
  if (state_.exhaustive) state_.pools.note_all_changed();
  state_.pools.take_changed_branches([&](Node& branch) { survey(branch); });
}

void Rivals::survey(Node& node) {
  const double before = std::exchange(node.ceiling, -1);
  for (Node* child : node.children) survey(*child);
  if (node.newest != kNone) raise_ceilings(node);
  if (node.ceiling != before) enter_ceiling(node, before);
  enter_priority(node);
}

void Rivals::enter_ceiling(const Node& node, double before) {
  // The bits of doubles that are not negative rise as they do.
  const auto rank = [&](double ceiling) { return Rank{~std::bit_cast<std::uint64_t>(ceiling), node.id}; };
  Lineup<const Node>& lineup = node.parent->by_ceiling;
  if (before >= 0) lineup.erase(rank(before));
  if (node.ceiling >= 0) lineup.insert(rank(node.ceiling), &node);
  const auto ceiling_at = [&](std::size_t at) { return at < lineup.size() ? lineup.begin()[at].item->ceiling : -1; };
  by_parent_[node.parent->id].first = ceiling_at(0);
  by_parent_[node.parent->id].second = ceiling_at(1);
}

void Rivals::enter_priority(const Node& node) {
  const std::int32_t priority = node.ceiling >= 0 || state_.pools.borrows(node, kProjected) ? node.terms.priority : 0;
  const std::int32_t before = std::exchange(priorities_[node.id], priority);
  if (before == priority) return;
  Borrowers& borrowers = by_parent_[node.parent->id];
  if (before > 0 && --borrowers.with_priority[before] == 0) borrowers.with_priority.erase(before);
  if (priority > 0) ++borrowers.with_priority[priority];
  borrowers.priority = borrowers.with_priority.empty() ? 0 : borrowers.with_priority.rbegin()->first;
}

/// From the leaf up to the consumer that owns its newest unit.
void Rivals::raise_ceilings(Node& leaf) const {
  const Pools& pools = state_.pools;
  const Line& line = *state_.units[leaf.newest].line;
  const Shape& shape = *line.shape;
  for (Node* node = &leaf; node->parent != nullptr && !pools.covers(*node, kProjected, shape, 0); node = node->parent) {
    if (node->gaining == 0) node->ceiling = std::max(node->ceiling, pools.standing(*node, kProjected, line, -1));
  }
}

bool Rivals::may_yield_to(const Line& line) const {
  const Pools& pools = state_.pools;
  bool owner = false;
  for (const Node* node = line.leaf; node->parent != nullptr; node = node->parent) {
    const Borrowers& borrowers = by_parent_[node->parent->id];
    owner = owner || pools.covers(*node, kProjected, *line.shape, 1);
    if (borrowers.priority > (owner ? 0 : node->terms.priority)) return true;
    const double richest = node->ceiling == borrowers.first ? borrowers.second : borrowers.first;
    if (richest >= 0 && node->losing == 0 && richest >= pools.standing(*node, kProjected, line, 1)) return true;
  }
  return false;
}

}  // namespace headroom::plan

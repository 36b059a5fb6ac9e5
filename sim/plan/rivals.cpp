#include "sim/plan/rivals.h"

namespace headroom::plan {

void Rivals::survey() {
  for (Node& node : state_.pools.nodes()) {
    node.ceiling = -1;
    if (!node.children.empty()) {
      by_parent_[node.id] = {};
      node.by_ceiling.clear();
      node.is_heap = false;
    }
    if (node.newest != kNone) raise_ceilings(node);
  }
  for (const Node& node : state_.pools.nodes()) {
    if (node.parent == nullptr || (node.ceiling < 0 && !state_.pools.borrows(node, kProjected))) continue;
    if (node.ceiling >= 0) node.parent->by_ceiling.emplace_back(node.ceiling, &node);
    Borrowers& borrowers = by_parent_[node.parent->id];
    borrowers.priority = std::max(borrowers.priority, node.terms.priority);
    borrowers.second = std::max(borrowers.second, std::min(borrowers.first, node.ceiling));
    borrowers.first = std::max(borrowers.first, node.ceiling);
  }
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

#include "sim/capacity/queue_order.h"

#include <bit>

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

/// The load by which siblings are ordered: the used capacity, or the absolute one of a queue that has no capacity.
float load(const State& state, const Usage& usage) {
  const Amount& total = state.totals.partitions[usage.partition];
  if (!state.calculator.any_positive(total)) return 0;
  return state.calculator.divide(total, usage.used, usage.share->absolute_capacity == 0 ? total : usage.load_base);
}

Rank rank(const State& state, const Usage& usage) {
  const float loaded = load(state, usage);
  std::uint64_t major = (usage.share->accessible ? 0U : 4U) | (usage.share->absolute_capacity != 0 ? 0U : 2U);
  major <<= 32U;
  if (usage.parent->node->queue->orders_by_priority) {
    major |= std::uint64_t{loaded < 1 ? 0U : 1U} << 32U | by_falling(usage.node->queue->priority);
  }
  // The bits of floats that are not negative rise as they do.
  return {major, std::uint64_t{std::bit_cast<std::uint32_t>(loaded)} << 32U | usage.seniority};
}

bool is_larger(const Share& a, const Share& b) {
  if (!a.configured_minimum.is_zero() || !b.configured_minimum.is_zero()) {
    return a.configured_minimum.of > b.configured_minimum.of;
  }
  if (std::isnan(a.absolute_capacity)) return !std::isnan(b.absolute_capacity);
  return a.absolute_capacity > b.absolute_capacity;
}

}  // namespace

const Lineup<Usage>& children_in_order(const State& state, Usage& parent, Pass pass) {
  auto& [lineup, stale] = parent.children[pass];
  for (Usage* child : stale) {
    const Usage::Place was = child->place[pass];
    Usage::Place& place = child->place[pass];
    place = {.listed = has_demand(*child, pass)};
    if (place.listed) place.rank = rank(state, *child);
    if (was.listed && place.listed) {
      lineup.move(was.rank, place.rank);
    } else if (was.listed) {
      lineup.erase(was.rank);
    } else if (place.listed) {
      lineup.insert(place.rank, child);
    }
  }
  stale.clear();
  return lineup;
}

void reorder_children(State& state, Node& parent) {
  std::vector<Usage*> children;
  for (Usage& usage : parent.in) {
    usage.children = {};
    children.clear();
    for (const QueueId child : parent.queue->children) children.push_back(&state.nodes[child].in[usage.partition]);
    std::ranges::stable_sort(children, [](const Usage* a, const Usage* b) { return is_larger(*a->share, *b->share); });
    std::uint32_t seniority = 0;
    for (Usage* child : children) {
      child->seniority = seniority++;
      child->place = {};
      unsettle(*child, kOwnPass);
      if (state.lends(usage.partition)) unsettle(*child, kBorrowingPass);
    }
  }
}

}  // namespace headroom::capacity::HEADROOM_WIDTH

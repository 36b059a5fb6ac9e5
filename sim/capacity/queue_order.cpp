#include "sim/capacity/queue_order.h"

#include <bit>

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

/// The load by which siblings are ordered: the used capacity, or the absolute one of a queue that has no capacity.
float load(const State& state, const Usage& usage) {
  const Amount& total = state.totals.partitions[usage.partition];
  if (!state.calculator.any_positive(total)) return 0;
  return state.calculator.divide(total, usage.used, usage.standing.divisor);
}

Rank rank(const State& state, const Usage& usage) {
  const float loaded = load(state, usage);
  // The bits of floats that are not negative rise as they do.
  return {usage.standing.group + (loaded < 1 ? 0 : usage.standing.once_served),
          std::uint64_t{std::bit_cast<std::uint32_t>(loaded)} << 32U | usage.standing.seniority};
}

void set_standing(const State& state, Usage& usage, std::uint32_t seniority) {
  const bool has_capacity = usage.share->absolute_capacity != 0;
  const std::uint64_t group = (usage.share->accessible ? 0U : 4U) | (has_capacity ? 0U : 2U);
  const Amount& total = state.totals.partitions[usage.partition];
  const double divisor = state.calculator.divisor(total, has_capacity ? Amount(usage.share->load_base) : total);
  usage.standing = {.group = group << 32U, .divisor = divisor, .seniority = seniority};
  if (!usage.parent->node->queue->orders_by_priority) return;
  usage.standing.group |= by_falling(usage.node->queue->priority);
  usage.standing.once_served = std::uint64_t{1} << 32U;
}

/// Of siblings with equal loads, the larger goes first: by amounts if either has them, else by capacity.
struct Sibling {
  explicit Sibling(Usage& usage) : usage(&usage), amounts(usage.share->configured_minimum) {
    if (!amounts.is_zero()) return;
    capacity = std::isnan(usage.share->absolute_capacity) ? INFINITY : usage.share->absolute_capacity;
  }
  [[nodiscard]] bool is_larger(const Sibling& other) const {
    return amounts == other.amounts ? capacity > other.capacity : amounts.of > other.amounts.of;
  }

  Usage* usage;
  Amount amounts;
  float capacity = 0;
};

/// Created queues mostly come last and in order, so only those before them need sorting.
void sort_by_size(std::vector<Sibling>& siblings) {
  const auto is_smaller = [](const Sibling& a, const Sibling& b) { return b.is_larger(a); };
  const auto in_order = std::is_sorted_until(siblings.rbegin(), siblings.rend(), is_smaller).base();
  std::ranges::stable_sort(siblings.begin(), in_order, &Sibling::is_larger);
  std::ranges::inplace_merge(siblings, in_order, &Sibling::is_larger);
}

}  // namespace

const Lineup<Usage>& children_in_order(const State& state, Usage& parent, Pass pass) {
  auto& [lineup, stale] = parent.children[pass];
  // The load of one that is alone can wait until it has company.
  const bool alone = lineup.size() == 1 && stale.size() == 1 && stale.front() == lineup.begin()->item;
  if (alone && has_demand(*stale.front(), pass)) return lineup;
  for (Usage* child : stale) {
    Usage::Place& place = child->place[pass];
    const bool listed = has_demand(*child, pass);
    const Rank fresh = listed ? rank(state, *child) : Rank{};
    if (place.listed && listed) {
      lineup.move(place.rank, fresh);
    } else if (place.listed) {
      lineup.erase(place.rank);
    } else if (listed) {
      lineup.insert(fresh, child);
    }
    place = {.rank = fresh, .listed = listed};
  }
  stale.clear();
  return lineup;
}

void reorder_children(State& state, Node& parent) {
  std::vector<Sibling> siblings;
  siblings.reserve(parent.queue->children.size());
  for (Usage& usage : parent.in) {
    usage.children = {};
    siblings.clear();
    for (const QueueId child : parent.queue->children) siblings.emplace_back(state.nodes[child].in[usage.partition]);
    sort_by_size(siblings);
    std::uint32_t seniority = 0;
    for (const Sibling& sibling : siblings) {
      Usage& child = *sibling.usage;
      set_standing(state, child, seniority++);
      child.place = {};
      if (has_demand(child, kOwnPass)) unsettle(child, kOwnPass);
      if (state.lends(usage.partition) && has_demand(child, kBorrowingPass)) unsettle(child, kBorrowingPass);
    }
  }
}

}  // namespace headroom::capacity::HEADROOM_WIDTH

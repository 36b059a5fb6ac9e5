#include "sim/plan/why.h"

#include <fmt/core.h>

#include "models/units.h"
#include "sim/describe.h"

namespace headroom::plan {
namespace {

/// The consumer whose gate is the shortest, and whether that is its pool's.
std::pair<const Node*, bool> shortest_gate(const Pools& pools) {
  const auto gate = [](const Node& node) { return std::min(node.consumer->lendout_grace, node.consumer->pool_grace); };
  const Node& node = *std::ranges::min_element(pools.nodes(), {}, gate);
  return {&node, node.consumer->pool_grace < node.consumer->lendout_grace};
}

/// The consumer that keeps the most of a metric idle.
const Node& largest_reserver(const Pools& pools, std::size_t metric) {
  const auto idle = [&](const Node& node) { return node.use[kActual].held[metric] - node.use[kActual].below[metric]; };
  return *std::ranges::max_element(pools.nodes(), {}, idle);
}

}  // namespace

Cause find_cause(const State& state, const Request& request) {
  const Line& line = *request.line;
  const Pools& pools = state.pools;
  if (!line.claims.empty() && line.requests.begin()->second == &request)
    return {CauseKind::kReclaimGrace, line.leaf->id};
  const std::optional<Bar> bar = pools.bar(*line.leaf, kActual, *line.shape, 1);
  if (!bar) return {CauseKind::kFragments, line.leaf->id};
  if (bar->kind == Bar::Kind::kLimit) return {CauseKind::kQueueMaximum, bar->node->id};
  if (bar->kind == Bar::Kind::kNoShare) return {CauseKind::kNoShare, bar->node->id};
  if (bar->kind == Bar::Kind::kGate) return {CauseKind::kGraceGate, line.leaf->id};
  const std::int64_t need = line.shape->need[bar->metric];
  const std::int64_t capacity = pools.capacity()[bar->metric];
  if (need > capacity) return {CauseKind::kHostsDown, line.leaf->id};
  const bool idle_room = pools.top().use[kActual].used[bar->metric] + need <= capacity;
  return {idle_room ? CauseKind::kReserved : CauseKind::kHostsFull, line.leaf->id};
}

Explanation explain(const State& state, const Configuration& configuration, std::size_t period,
                    const Request& request) {
  const Node& leaf = *request.line->leaf;
  const Shape& shape = *request.line->shape;
  const Pools& pools = state.pools;
  const ResourceTypes& types = state.engine.cluster().resources;
  const Bar bar = pools.bar(leaf, kActual, shape, 1).value_or(Bar{Bar::Kind::kFull, &pools.top()});
  const auto amount = [&](const Resources& of) { return describe(of[bar.metric], types[bar.metric]); };
  const auto setting = [&](const Node& node, std::string_view key) {
    return configuration.describe(node.id, key, period);
  };
  const std::string& path = bar.node->consumer->path;
  const std::string in_use =
      fmt::format("{} in use + {} asked", amount(bar.node->use[kActual].used), amount(shape.need));
  switch (find_cause(state, request).kind) {
    case CauseKind::kReclaimGrace: {
      const Claim& claim = *request.line->claims.front();
      const Node& borrower = claim.victims.empty() ? leaf : *state.units[claim.victims.front()].line->leaf;
      return {fmt::format("{} has {} to give back {}", borrower.consumer->path,
                          format_duration(borrower.consumer->reclaim_grace), describe(shape.need, types)),
              setting(borrower, "reclaim_grace"), "shorten reclaim_grace of " + borrower.consumer->path};
    }
    case CauseKind::kQueueMaximum:
      return {fmt::format("limit of {}: {} > {}", path, in_use, amount(bar.node->terms.limit)),
              setting(*bar.node, "limit"), "raise limit of " + path};
    case CauseKind::kNoShare:
      return {fmt::format("{} may not borrow: it owns {}, uses {} and asks for {}", path,
                          describe(bar.node->terms.owned, types), describe(bar.node->use[kActual].used, types),
                          describe(shape.need, types)),
              setting(*bar.node, "ratio"), "give " + path + " a ratio above 0"};
    case CauseKind::kGraceGate: {
      const auto [lender, of_pool] = shortest_gate(pools);
      return {fmt::format("the idle room is lent only to those who give it back sooner than {}'s {}", path,
                          format_duration(leaf.consumer->reclaim_grace)),
              setting(*lender, of_pool ? "pool_grace" : "lendout_grace"), "shorten reclaim_grace of " + path};
    }
    case CauseKind::kReserved: {
      const Node& reserver = largest_reserver(pools, bar.metric);
      return {fmt::format("the idle room is reserved: {} held + {} asked > {}", amount(bar.node->use[kActual].held),
                          amount(shape.need), amount(pools.capacity())),
              setting(reserver, "reserved"), "lower reserved of " + reserver.consumer->path};
    }
    case CauseKind::kFragments:
      return {fmt::format("the plan has room in all, but not {} times {} on hosts that it may use", shape.tasks,
                          describe(shape.size, types)),
              setting(leaf, "placement"), "ask for smaller tasks, or add hosts"};
    default:
      return {fmt::format("{} is full: {} > {} up", path, in_use, amount(pools.capacity())), setting(leaf, "owned"),
              "add hosts, or let " + leaf.consumer->path + " own more"};
  }
}

}  // namespace headroom::plan

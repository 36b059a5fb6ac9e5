#include "sim/capacity/preemption/snapshot.h"

#include <utility>

#include "sim/capacity/gangs.h"
#include "sim/capacity/user_limit.h"

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

void describe(const State& state, const Usage& usage, Row& row) {
  const Queue& queue = *usage.node->queue;
  const Share& share = *usage.share;
  const Amount& total = state.totals.partitions[usage.partition];
  row.children = queue.children;
  row.is_protected = queue.preemption_disabled;
  row.priority = usage.parent != nullptr && usage.parent->node->queue->orders_by_priority ? queue.priority : 0;
  row.absolute_capacity = share.absolute_capacity;
  row.guarantee =
      share.guarantee.is_zero() ? state.calculator.scale(total, share.absolute_capacity) : Amount(share.guarantee);
  row.maximum = share.maximum;
  if (share.maximum.is_zero()) {
    row.maximum = state.lends(usage.partition) ? total : state.calculator.scale(total, share.absolute_maximum_capacity);
  }
}

void describe_below(State& state, Node& node, Snapshot& snapshot) {
  for (const Usage& usage : node.in) describe(state, usage, snapshot.tables[usage.partition].rows[node.id]);
  snapshot.queues.push_back(&node);
  if (node.queue->children.empty()) snapshot.leaves.push_back(&node);
  for (const QueueId child : node.queue->children) describe_below(state, state.nodes[child], snapshot);
}

void describe_tree(State& state, Snapshot& snapshot) {
  snapshot.tables.resize(state.partitions());
  for (PartitionId partition = 0; partition < state.partitions(); ++partition) {
    Table& table = snapshot.tables[partition];
    for (const Node* node : snapshot.queues) table.rows[node->id] = {};
    table.rows.resize(state.nodes.size());
    table.total = state.totals.partitions[partition];
  }
  snapshot.queues.clear();
  snapshot.leaves.clear();
  describe_below(state, *state.root, snapshot);
  snapshot.refreshes = state.refreshes;
}

/// Sums what the limits of a leaf's users would let in.
void count_demand(const State& state, Leaf& leaf, PartitionId partition, Row& row) {
  for (const auto& [rank, app] : leaf.asking) app->user->demand = app->user->unreserved_demand = {};
  for (const auto& [rank, app] : leaf.asking) {
    const Demand demand = demand_of(state, *app, partition);
    app->user->demand += demand.claimed;
    app->user->unreserved_demand += positive(demand.claimed - app->in[partition].reserved);
    if (demand.last) break;
  }
  const Amount& base = read_base_limit(state, leaf, partition, kOwnPass);
  for (const auto& [rank, app] : leaf.asking) {
    User& user = *app->user;
    if (user.demand.is_zero()) continue;
    const Amount allowed = positive(limit_of(state, user, base) - user.in[partition].used);
    row.pending += low(allowed, std::exchange(user.demand, {}));
    row.unreserved += low(allowed, user.unreserved_demand);
  }
}

}  // namespace

void begin_snapshot(State& state, Snapshot& snapshot) {
  if (snapshot.refreshes != state.refreshes) describe_tree(state, snapshot);
  for (const Node* node : snapshot.queues) {
    for (const Usage& usage : node->in) {
      snapshot.tables[usage.partition].rows[node->id].used = usage.used;
      if (node->leaf != nullptr && !node->leaf->active.empty()) {
        read_base_limit(state, *node->leaf, usage.partition, kOwnPass);
      }
    }
  }
}

void finish_snapshot(State& state, Snapshot& snapshot) {
  for (const Node* node : snapshot.queues) {
    for (const Usage& usage : node->in) {
      Row& row = snapshot.tables[usage.partition].rows[node->id];
      row.reserved = usage.reserved;
      row.pending = row.unreserved = {};
      if (node->leaf != nullptr && usage.asking > 0 && !node->leaf->asking.empty()) {
        count_demand(state, *node->leaf, usage.partition, row);
      }
    }
  }
  for (Table& table : snapshot.tables) complete(table, state.calculator);
}

}  // namespace headroom::capacity::HEADROOM_WIDTH

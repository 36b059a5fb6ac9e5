#include "sim/capacity/refresh.h"

#include "sim/capacity/activation.h"
#include "sim/capacity/limits.h"
#include "sim/capacity/queue_order.h"
#include "sim/capacity/user_limit.h"

namespace headroom::capacity::HEADROOM_WIDTH {
namespace {

void refresh_leaf(State& state, Leaf& leaf, const Amount& given) {
  leaf.maximum = state.down(leaf.queue->shares[kDefaultPartition].maximum);
  leaf.seen_limit = state.min(leaf.maximum, given);
  rebase_limits(state, leaf);
  activate_jobs(state, leaf);
  expire_limits(leaf);
  if (!leaf.active.empty()) read_base_limit(state, leaf, kDefaultPartition, kOwnPass);
}

void copy_shares(State& state, Node& node) {
  const Types& types = state.settings.types;
  for (Usage& usage : node.in) {
    usage.maximum = usage.share->maximum;
    usage.load_base = usage.share->load_base;
    state.engine.ledger().set_limits(node.id, usage.partition, types.resources(usage.share->guarantee),
                                     types.resources(usage.share->maximum));
  }
}

/// Hands limits down the default partition as a walk does, with nothing blocked.
void refresh_below(State& state, Node& node, const Amount& given) {
  copy_shares(state, node);
  if (node.leaf != nullptr) {
    refresh_leaf(state, *node.leaf, given);
    return;
  }
  reorder_children(state, node);
  const Amount left = left_for_children(state, node.in[kDefaultPartition], given);
  for (const QueueId id : node.queue->children) {
    Node& child = state.nodes[id];
    refresh_below(state, child, state.down(left + child.in[kDefaultPartition].used));
  }
}

}  // namespace

void refresh(State& state, Node& top) {
  refresh_below(state, top, state.totals.cluster);
  ++state.changes;
  ++state.refreshes;
}

void take_entitlement(State& state, Node& leaf) {
  copy_shares(state, leaf);
  leaf.leaf->maximum = state.down(leaf.in[kDefaultPartition].maximum);
  rebase_limits(state, *leaf.leaf);
  reorder_children(state, *leaf.parent);
  ++state.changes;
  ++state.refreshes;
}

void retire(State& state, Node& node) {
  for (const Usage& usage : node.in) state.engine.ledger().set_limits(node.id, usage.partition, {}, {});
  if (node.leaf == nullptr) return;
  *node.leaf = {.node = &node, .queue = node.queue, .in = std::vector<Leaf::InPartition>(state.partitions())};
}

}  // namespace headroom::capacity::HEADROOM_WIDTH

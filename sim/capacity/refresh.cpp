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

void post_limits(State& state, Usage& usage, const Amount& guarantee, const Amount& maximum) {
  // With nothing in use, no other figure of the queue can have changed. Most created queues are so.
  if (usage.used.is_zero() && guarantee == usage.guarantee && maximum == usage.maximum) return;
  usage.guarantee = guarantee;
  usage.maximum = maximum;
  const Types& types = state.settings.types;
  state.engine.ledger().set_limits(usage.node->id, usage.partition, types.resources(guarantee),
                                   types.resources(maximum));
}

void copy_shares(State& state, Node& node) {
  for (Usage& usage : node.in) {
    usage.load_base = usage.share->load_base;
    post_limits(state, usage, usage.share->guarantee, usage.share->maximum);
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

void take_entitlements(State& state, Node& parent, std::span<const QueueId> leaves) {
  for (const QueueId id : leaves) {
    Node& node = state.nodes[id];
    copy_shares(state, node);
    node.leaf->maximum = state.down(node.in[kDefaultPartition].maximum);
    rebase_limits(state, *node.leaf);
  }
  reorder_children(state, parent);
  ++state.changes;
  ++state.refreshes;
}

void retire(State& state, Node& node) {
  for (Usage& usage : node.in) post_limits(state, usage, {}, {});
  if (node.leaf == nullptr) return;
  *node.leaf = {.node = &node, .queue = node.queue, .in = ShortList<Leaf::InPartition>(state.partitions())};
}

}  // namespace headroom::capacity::HEADROOM_WIDTH

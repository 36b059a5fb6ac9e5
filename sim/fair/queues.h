#pragma once

// Queues come and go, and their limits follow the size of the cluster.

#include <map>

#include "sim/fair/lists.h"
#include "sim/fair/shares.h"

namespace headroom::fair {

/// QueueManager.
template <std::size_t W>
class Queues {
 public:
  static constexpr Time kRemovalInterval = 10 * kSecond;

  explicit Queues(State<W>& state) : state_(state) {
    state.engine.ledger().pool_partitions();
    if (state.engine.trace().counted_jobs() == std::ssize(state.engine.trace().jobs))
      state.engine.ledger().sample_from_time_0();
    for (QueueId id = 0; id < state.configuration.queues.size(); ++id) take_in(id);
    for (QueueState<W>& queue : state.queues) set_ties(queue);
    resize();
  }

  void add_created(std::span<const QueueId> created) {
    for (const QueueId id : created) {
      take_in(id);
      state_.queues[id].served_at = state_.engine.now();
      created_.push_back(id);
      ++empty_created_;
    }
    for (const QueueId id : created) {
      set_ties(*state_.queues[id].parent);
      find_kinds(*state_.queues[id].parent);
    }
    if (!created.empty()) post_steady_shares();
  }

  /// After a host has gone down or come up.
  void resize() {
    const float hosts = static_cast<float>(state_.hosts_up()) * state_.settings.reservable_nodes;
    state_.most_to_reserve = yarn::ceiling(hosts);
    for (QueueState<W>& queue : state_.queues) {
      set_maximum(queue);
      State<W>::redivide(queue);
    }
    for (QueueState<W>& queue : state_.queues) find_kinds(queue);
    state_.cluster_was_resized = true;
    post_steady_shares();
  }

  void count_job(QueueState<W>& leaf, std::int32_t jobs) {
    for (QueueState<W>* queue = &leaf; queue != nullptr; queue = queue->parent) {
      const bool was_empty = queue->jobs == 0;
      queue->jobs += jobs;
      if (queue->config->created) empty_created_ += static_cast<int>(queue->jobs == 0) - static_cast<int>(was_empty);
    }
  }

  [[nodiscard]] Time next_removal() const {
    return empty_created_ == 0 ? kNever : round_up(state_.engine.now() + 1, kRemovalInterval);
  }

  /// QueueManager.removeEmptyDynamicQueues. Steady shares stay as they are.
  void remove_empty() {
    if (empty_created_ == 0 || state_.engine.now() % kRemovalInterval != 0) return;
    const auto is_empty = [&](QueueId id) { return state_.queues[id].jobs == 0; };
    for (const QueueId id : created_ | std::views::reverse | std::views::filter(is_empty)) {
      QueueState<W>& queue = state_.queues[id];
      state_.configuration.remove_queue(id);
      std::erase(state_.leaves, &queue);
      std::erase(queue.parent->children, &queue);
      queue.share = {};
      queue.was_active = false;
      state_.engine.recorder().fair_share(state_.engine.now(), id, {});
      post_limits(queue, {});
    }
    std::erase_if(created_, is_empty);
    empty_created_ = 0;
  }

 private:
  void take_in(QueueId id) {
    const Queue& config = state_.configuration.queues[id];
    if (id == state_.queues.size()) {
      state_.engine.ledger().add_queue(config.path, config.parent);
      state_.running_apps.add_queue(config.parent, config.running_apps);
      state_.queues.push_back(
          {.id = id, .config = &config, .parent = config.parent == kNone ? nullptr : &state_.queues[config.parent]});
    }
    QueueState<W>& queue = state_.queues[id];
    queue.order = config.order;
    queue.shares_equally = config.leaf && config.order != Order::kFifo && !state_.settings.size_based_weight;
    queue.minimum = yarn::narrowed<W>(config.minimum);
    set_maximum(queue);
    const auto is_bounded = [](std::int64_t most) { return most < INT32_MAX; };
    queue.is_limited = config.maximum.fractions ||
                       std::ranges::any_of(std::span(queue.maximum.of).first(types()), is_bounded) ||
                       (queue.parent != nullptr && queue.parent->is_limited);
    if (config.leaf) state_.leaves.push_back(&queue);
    if (queue.parent != nullptr) join_siblings(queue);
    if (queue.parent != nullptr && queue.parent->config->order == Order::kDrf)
      queue.parent->order_may_cycle |= may_give_nan(queue);
  }

  static void join_siblings(QueueState<W>& queue) {
    std::vector<QueueState<W>*>& siblings = queue.parent->children;
    const auto path_of = [](const QueueState<W>* each) -> const std::string& { return each->config->path; };
    siblings.insert(std::ranges::lower_bound(siblings, queue.config->path, {}, path_of), &queue);
  }

  /// Names break ties between siblings.
  static void set_ties(QueueState<W>& parent) {
    for (std::size_t at = 0; at < parent.children.size(); ++at) parent.children[at]->set_tie(at);
  }

  /// Siblings of one kind get the same share, which is then worked out once.
  static void find_kinds(QueueState<W>& parent) {
    using Amounts = std::array<std::int64_t, W>;
    std::map<std::tuple<float, Amounts, Amounts>, std::uint32_t> kinds;
    parent.kinds.clear();
    for (QueueState<W>* child : parent.children) {
      const auto [kind, is_new] =
          kinds.try_emplace({child->config->weight, child->minimum.of, child->maximum.of}, kinds.size());
      if (is_new) parent.kinds.push_back(child);
      child->kind = kind->second;
    }
  }

  [[nodiscard]] std::size_t types() const { return state_.calculator.types(); }

  [[nodiscard]] bool may_give_nan(const QueueState<W>& queue) const {
    const std::span minimum = std::span(queue.minimum.of).first(types());
    return queue.config->weight <= 0 || (!queue.minimum.is_zero() && std::ranges::count(minimum, 0) > 0);
  }

  void set_maximum(QueueState<W>& queue) {
    queue.maximum = yarn::narrowed<W>(queue.config->maximum_of(widened(state_.total())));
    std::fill(queue.maximum.of.begin() + types(), queue.maximum.of.end(), INT64_MAX);
  }

  /// A queue's steady share stands for its guarantee.
  void post_steady_shares() {
    const std::vector<WideAmount> shares = steady_shares(state_.configuration, widened(state_.total()));
    for (QueueState<W>& queue : state_.queues) {
      if (queue.config->exists) post_limits(queue, yarn::narrowed<W>(shares[queue.id]));
    }
  }

  void post_limits(const QueueState<W>& queue, const Amount<W>& steady) {
    std::vector<Resources> room;
    room.reserve(state_.partitions());
    for (PartitionId partition = 0; partition < state_.partitions(); ++partition)
      room.push_back(state_.resources(state_.total(partition)));
    state_.engine.ledger().set_limits(queue.id, room, state_.resources(steady),
                                      state_.resources(low(queue.maximum, state_.total())));
  }

  State<W>& state_;
  std::vector<QueueId> created_;  ///< Those that exist, in the order they were made.
  std::int64_t empty_created_ = 0;
};

}  // namespace headroom::fair

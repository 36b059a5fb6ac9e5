#include "sim/capacity/config/queue_tree.h"

#include "sim/capacity/config/claims.h"

namespace headroom::capacity {
namespace {

const Share& share_at(const Queue& queue, std::size_t label) {
  return label < queue.shares.size() ? queue.shares[label] : queue.shares_without_hosts[label - queue.shares.size()];
}

/// Java's cast of a float to an int.
std::int32_t to_count(float value) {
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(truncate(value), -kNoLimit, kNoLimit));
}

}  // namespace

std::span<const QueueId> QueueTree::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? std::span<const QueueId>() : found->second;
}

QueueId QueueTree::add(Queue queue) {
  const QueueId id = size();
  by_name_[queue.path] = {id};
  if (queue.name() != "root") by_name_[std::string(queue.name())].push_back(id);
  if (queue.parent != kNone) queues_[queue.parent].children.push_back(id);
  queues_.push_back(std::move(queue));
  return id;
}

void QueueTree::resize(const Totals& totals) {
  const std::size_t partitions = totals.partitions.size();
  for (Queue& queue : queues_) {
    queue.shares.resize(partitions);
    queue.shares_without_hosts.resize(labels_.size() - partitions);
    for (std::size_t label = 0; label < partitions; ++label) {
      queue.shares[label] = share_of(queue, label, totals.partitions[label]);
    }
    for (std::size_t label = partitions; label < labels_.size(); ++label) {
      queue.shares_without_hosts[label - partitions] = share_of(queue, label, Amount{});
    }
    if (queue.leaf) limit_applications(queue);
  }
}

Share QueueTree::share_of(const Queue& queue, std::size_t label, const Amount& partition) const {
  const Calculator& calculator = settings_.calculator;
  Share share;
  if (const std::optional<Claim>& claim = queue.claims[label]) {
    share = queue.parent == kNone
                ? share_of_root(*claim, partition)
                : share_by_percent(*claim, share_at(queues_[queue.parent], label), partition, calculator);
  }
  share.load_base = calculator.max(partition, share.guarantee, settings_.step);
  share.accessible = queue.can_access(labels_[label]);
  return share;
}

void QueueTree::limit_applications(Queue& leaf) const {
  std::int32_t limit = leaf.configured_maximum_applications;
  if (limit < 0 && settings_.maximum_applications_of_a_queue > 0) {
    limit = std::min(settings_.maximum_applications, settings_.maximum_applications_of_a_queue);
  } else if (limit < 0) {
    const auto of_cluster = static_cast<float>(settings_.maximum_applications);
    for (std::size_t label = 0; label < labels_.size(); ++label) {
      limit = std::max(limit, to_count(of_cluster * share_at(leaf, label).absolute_capacity));
    }
  }
  leaf.maximum_applications = limit;
  const float of_user = static_cast<float>(limit) * (leaf.minimum_user_limit_percent / 100) * leaf.user_limit_factor;
  leaf.maximum_applications_of_a_user = leaf.user_limit_factor == -1 ? limit : std::min(limit, to_count(of_user));
}

}  // namespace headroom::capacity

#pragma once

#include <deque>
#include <span>

#include "sim/capacity/config/queue.h"

namespace headroom::capacity {

/// The queues and what each is entitled to. It knows nothing of what they use.
class QueueTree {
 public:
  QueueTree() = default;
  /// `labels` are those of the cluster's partitions, in order, then any others that a key names.
  QueueTree(Settings settings, std::vector<std::string> labels)
      : settings_(std::move(settings)), labels_(std::move(labels)) {}

  /// Root first, and a parent before its children. A queue never moves in memory.
  [[nodiscard]] const Queue& operator[](QueueId queue) const { return queues_[queue]; }
  [[nodiscard]] QueueId size() const { return static_cast<QueueId>(queues_.size()); }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }

  /// The queue with this full path, else all whose paths end in this name. More than one is ambiguous.
  [[nodiscard]] std::span<const QueueId> find(std::string_view name) const;

  /// Makes it the last child of its parent. It has no shares until the next `resize` or `resize_below`.
  QueueId add(Queue queue);

  /// Works out every share anew, as when a host goes down or comes up.
  void resize(const Totals& totals);
  /// Works out the shares that change when this parent gains or loses a child, and returns the queue that they are all
  /// below: the parent, or in the non-legacy mode its own parent.
  QueueId resize_below(QueueId parent, const Totals& totals);

 private:
  /// The queue and all below it, each parent before its children.
  [[nodiscard]] std::vector<QueueId> subtree(QueueId top) const;
  void give_first_shares(Queue& queue, std::size_t partitions);
  void share_below(QueueId top, const Totals& totals);
  void share_among_children(const Queue& parent, std::size_t label, const Totals& totals);
  void limit_applications(Queue& leaf, const Amount& cluster) const;

  Settings settings_;
  std::vector<std::string> labels_;
  std::deque<Queue> queues_;
  std::map<std::string, std::vector<QueueId>, std::less<>> by_name_;
};

}  // namespace headroom::capacity

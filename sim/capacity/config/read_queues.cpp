#include "sim/capacity/config/read_queues.h"

#include <set>

#include "models/hadoop/keys.h"
#include "models/text.h"
#include "sim/capacity/config/claim_checks.h"
#include "sim/capacity/config/claims.h"
#include "sim/capacity/config/labels.h"
#include "sim/capacity/config/not_modelled.h"
#include "sim/capacity/config/queue_settings.h"

namespace headroom::capacity {
namespace {

using hadoop::Section;

std::vector<std::string> read_children(const Section& keys) {
  const hadoop::Property* list = keys.find("queues");
  if (list == nullptr) return {};
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const std::string_view item : split(list->value, ",")) {
    if (item.empty()) continue;
    const std::string name(trim(item));
    if (name.empty()) keys.warn("queues", "Hadoop takes the blank item as a queue with no name; remove it");
    if (name.find('.') != std::string::npos) {
      keys.refuse("queues", "'" + name + "' has a dot; list only the last part of each child's path");
    } else if (!seen.insert(name).second) {
      keys.refuse("queues", "'" + name + "' is listed twice");
    } else {
      names.push_back(name);
    }
  }
  return names;
}

class TreeReader {
 public:
  TreeReader(const Section& keys, const Settings& settings, const Cluster& cluster)
      : keys_(keys), settings_(settings), tree_(settings, read_labels(keys, cluster)) {}

  QueueTree read() && {
    std::vector<Queue> unread{{.path = "root"}};
    while (!unread.empty()) {
      Queue queue = std::move(unread.back());
      unread.pop_back();
      const Section own = keys_ / hadoop::queue_prefix(queue.path);
      const std::vector<std::string> children = read_children(own);
      queue.leaf = children.empty();
      const QueueId id = add(own, std::move(queue));
      for (auto child = children.rbegin(); child != children.rend(); ++child) {
        unread.push_back({.path = tree_[id].path + "." + *child, .parent = id});
      }
    }
    if (all_modelled_) check_claims(keys_, tree_, settings_);
    return std::move(tree_);
  }

 private:
  QueueId add(const Section& own, Queue queue) {
    const Queue* parent = queue.parent == kNone ? nullptr : &tree_[queue.parent];
    if (parent == nullptr) all_modelled_ = check_cluster_is_modelled(keys_);
    queue.claims.resize(tree_.labels().size());
    if (!check_queue_is_modelled(own)) {
      all_modelled_ = false;  // The rules for percentages would only find faults that are none.
    } else {
      if (parent == nullptr && queue.leaf) own.refuse("queues", "root needs children; list at least one");
      queue.claims = read_claims(own, tree_.labels(), parent, settings_);
    }
    queue.leaf = queue.leaf && !creates_queues(own);
    read_label_access(own, parent, queue);
    read_queue_settings(own, parent, settings_, queue);
    return tree_.add(std::move(queue));
  }

  const Section& keys_;
  const Settings& settings_;
  QueueTree tree_;
  bool all_modelled_ = true;
};

}  // namespace

QueueTree read_queues(const Section& keys, const Settings& settings, const Cluster& cluster) {
  return TreeReader(keys, settings, cluster).read();
}

}  // namespace headroom::capacity

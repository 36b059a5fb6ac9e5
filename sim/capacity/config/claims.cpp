#include "sim/capacity/config/claims.h"

#include <fmt/core.h>

#include <cmath>

#include "models/hadoop/keys.h"
#include "sim/capacity/config/labels.h"

namespace headroom::capacity {
namespace {

using hadoop::Section;

constexpr float kTolerance = 0.0005F;

/// As a fraction. It is NaN if it was refused, so that no sum it is part of is refused as well.
float read_percent(const Section& keys, std::string_view key, float unset) {
  if (keys.find(key) == nullptr) return unset / 100;
  const float percent = keys.number(key, NAN);
  if (percent >= 0 && percent <= 100) return percent / 100;
  if (!std::isnan(percent)) keys.refuse(key, "expected a percentage of the parent's, from 0 to 100");
  return NAN;
}

/// Each child's capacity, with its place.
std::string list_capacities(const Section& keys, const QueueTree& tree, const Queue& parent, std::string_view label) {
  std::string list;
  for (const QueueId child : parent.children) {
    const hadoop::Property* set = label_keys(keys / hadoop::queue_prefix(tree[child].path), label).find("capacity");
    list += fmt::format("{}{} ", list.empty() ? "" : ", ", tree[child].name());
    list += set != nullptr ? fmt::format("{} ({})", set->value, set->origin.text()) : "unset";
  }
  return list;
}

void check_children(const Section& keys, const QueueTree& tree, const Queue& parent, std::size_t label) {
  float sum = 0;
  for (const QueueId child : parent.children) sum += tree[child].claims[label].value_or(Claim{}).capacity;
  const Section own = keys / hadoop::queue_prefix(parent.path);
  const float capacity = parent.claims[label]->capacity;
  const bool whole = std::abs(1 - sum) <= kTolerance;
  const bool none = std::abs(sum) <= kTolerance;
  const bool strict = !own.flag("allow-zero-capacity-sum", false);
  std::string_view fix;
  if (!whole && !none && !std::isnan(sum)) {
    fix = "make them add up to 100";
  } else if (strict && none && capacity > kTolerance) {
    fix = "make them add up to 100, or set the parent's allow-zero-capacity-sum";
  } else if (strict && whole && capacity == 0) {
    fix = "the parent has none to share, so give it a capacity or set its allow-zero-capacity-sum";
  }
  if (fix.empty()) return;
  const std::string& name = tree.labels()[label];
  own.refuse("queues", fmt::format("the capacities of these children{} add up to {:g}: {}; {}",
                                   name.empty() ? "" : " for the label '" + name + "'", sum * 100,
                                   list_capacities(keys, tree, parent, name), fix));
}

}  // namespace

Claim read_claim(const Section& queue_keys, std::string_view label, bool is_root) {
  constexpr std::string_view kMasters = "maximum-am-resource-percent";
  const Section keys = label_keys(queue_keys, label);
  const Section scheduler(keys.properties(), keys.findings(), hadoop::kCapacityPrefix);
  Claim claim;
  claim.master_percent = keys.number(kMasters, queue_keys.number(kMasters, scheduler.number(kMasters, 0.1F)));
  claim.capacity = is_root ? 1 : read_percent(keys, "capacity", 0);
  if (label.empty()) {
    const float percent = keys.number("maximum-capacity", 100.0F);  // Hadoop checks the range only for a label.
    claim.maximum_capacity = percent == -1 ? 1 : percent / 100;
  } else if (!is_root) {
    claim.maximum_capacity = read_percent(keys, "maximum-capacity", 100);
  }
  return claim;
}

void check_claims(const Section& keys, const QueueTree& tree) {
  for (QueueId id = 0; id < tree.size(); ++id) {
    for (std::size_t label = 0; label < tree.labels().size(); ++label) {
      if (!tree[id].children.empty() && tree[id].claims[label]) check_children(keys, tree, tree[id], label);
    }
  }
}

Share share_of_root(const Claim& claim, const Amount& partition) {
  return {.guarantee = partition,
          .maximum = partition,
          .capacity = 1,
          .maximum_capacity = claim.maximum_capacity,
          .absolute_capacity = 1,
          .absolute_maximum_capacity = std::max(claim.maximum_capacity, 0.0F),
          .master_percent = claim.master_percent};
}

Share share_by_percent(const Claim& claim, const Share& parent, const Amount& partition, const Calculator& calculator) {
  const float absolute = claim.capacity * parent.absolute_capacity;
  const float absolute_maximum = std::max(claim.maximum_capacity, 0.0F) * parent.absolute_maximum_capacity;
  return {.guarantee = calculator.scale(partition, absolute),
          .maximum = calculator.scale(partition, absolute_maximum),
          .capacity = claim.capacity,
          .maximum_capacity = claim.maximum_capacity,
          .absolute_capacity = absolute,
          .absolute_maximum_capacity = absolute_maximum,
          .master_percent = claim.master_percent};
}

}  // namespace headroom::capacity

#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/ids.h"
#include "sim/capacity/config/settings.h"

namespace headroom::capacity {

/// The sum of the hosts that are up.
struct Totals {
  Amount cluster;
  std::vector<Amount> partitions;
};

/// What a queue gets of one partition.
struct Share {
  Amount guarantee;
  Amount maximum;
  Amount configured_minimum;  ///< Zero unless it was given in amounts.
  Amount load_base;           ///< What used capacity is a share of: the guarantee, or the step if that is more.
  float capacity = 0;         ///< Of the parent's.
  float maximum_capacity = 0;
  float absolute_capacity = 0;  ///< Of the partition.
  float absolute_maximum_capacity = 0;
  float master_percent = 0;  ///< A fraction, despite Hadoop's name for it.
  bool accessible = false;
};

struct Queue {
  std::string path;
  QueueId parent = kNone;
  std::vector<QueueId> children;  ///< As listed.
  bool leaf = false;
  std::vector<Share> shares;  ///< By partition of the cluster.
  std::int32_t priority = 0;
  std::int32_t parallel_apps = kNoLimit;
  bool preemption_disabled = false;
  bool preemption_within_disabled = false;

  // Of a parent.
  bool orders_by_priority = false;

  // Of a leaf.
  bool fair = false;
  bool size_based_weight = false;
  float minimum_user_limit_percent = 100;
  float user_limit_factor = 1;
  std::map<std::string, float, std::less<>> user_weights;  ///< Inherited ones too; any other user has 1.
  Amount configured_maximum_allocation;
};

}  // namespace headroom::capacity

#pragma once

#include "models/hadoop/section.h"
#include "sim/capacity/config/queue.h"

namespace headroom::capacity {

/// Reads `capacity`, `maximum-capacity` and the master percent of a queue for one label. Root has no parent.
/// `label` is a place in `labels`, which are the tree's.
Claim read_claim(const hadoop::Section& queue_keys, const std::vector<std::string>& labels, std::size_t label,
                 const Queue* parent, const Settings& settings);

/// The same for each label that the queue is configured for.
std::vector<std::optional<Claim>> read_claims(const hadoop::Section& queue_keys, const std::vector<std::string>& labels,
                                              const Queue* parent, const Settings& settings);

}  // namespace headroom::capacity

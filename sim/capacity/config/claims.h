#pragma once

#include "models/hadoop/section.h"
#include "sim/capacity/config/queue_tree.h"

namespace headroom::capacity {

/// Reads `capacity`, `maximum-capacity` and the master percent of a queue, for one label that it is configured for.
Claim read_claim(const hadoop::Section& queue_keys, std::string_view label, bool is_root);

/// Refuses the parents whose children's percentages do not add up.
void check_claims(const hadoop::Section& keys, const QueueTree& tree);

Share share_of_root(const Claim& claim, const Amount& partition);
Share share_by_percent(const Claim& claim, const Share& parent, const Amount& partition, const Calculator& calculator);

}  // namespace headroom::capacity

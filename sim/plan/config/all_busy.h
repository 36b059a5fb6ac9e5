#pragma once

#include "sim/plan/config/configuration.h"

namespace headroom::plan {

/// What each consumer would hold if every leaf wanted all that it could get, in units as small as you like, and of each
/// metric apart from the others. By QueueId.
std::vector<Resources> held_when_all_busy(const Configuration& configuration, std::size_t period);
/// The same if only some did. A parent is `busy` if a child is.
std::vector<Resources> held_when_busy(const Configuration& configuration, std::size_t period,
                                      const std::vector<bool>& busy);

}  // namespace headroom::plan

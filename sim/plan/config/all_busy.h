#pragma once

#include <span>

#include "sim/plan/config/configuration.h"

namespace headroom::plan {

/// What each consumer would hold if every leaf wanted all that it could get, in units as small as you like, and of each
/// metric apart from the others. By QueueId.
std::vector<Resources> held_when_all_busy(const Configuration& configuration, std::size_t period);
/// For each of these, the same if only they did. They are in order, and the parent of each is among them.
std::vector<Resources> held_when_busy(const Configuration& configuration, std::size_t period,
                                      std::span<const QueueId> busy);

}  // namespace headroom::plan

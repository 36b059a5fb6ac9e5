#pragma once

// What a scenario's settings say of its hosts beyond their shapes. Each function throws InputError.

#include "models/readers/cluster_builder.h"

namespace headroom {

namespace pb {
class Scenario;
}

/// The thresholds and the background of one item of `hosts`.
HostModel read_host_model(const pb::Scenario& settings, int item, Warnings& warnings);

/// Refuses a threshold on a kind of space that its host does not declare.
void check_thresholds(const Cluster& cluster);

/// Puts the hosts into the groups of `host_groups`.
void add_host_groups(const pb::Scenario& settings, Cluster& cluster);

}  // namespace headroom

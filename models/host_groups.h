#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/cluster.h"

namespace headroom {

/// The group that has every host.
constexpr std::string_view kAllHosts = "all";

/// The names in a list of groups or hosts, between any kind of blank, commas or semicolons.
std::vector<std::string> split_names(std::string_view list);

/// `all`, then the groups that the hosts name, in the order in which they first do.
std::vector<std::string> group_names(const Cluster& cluster);

/// In file order. Throws InputError if there is no such group.
std::vector<HostId> hosts_in(const Cluster& cluster, std::string_view group);

}  // namespace headroom

#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/hosts/host_reading.h"

namespace headroom {

/// A group of hosts after an instant. Those that are down count only in `hosts` and `status`.
struct GroupReading {
  std::string name;
  LoadStatus status = LoadStatus::kUnavail;  ///< `ok` if any host is; otherwise the commonest.
  std::int64_t hosts = 0;
  std::int64_t usable = 0;
  Occupancy occupancy;
  Resources size{};
  /// Means over the hosts, with effective run queues; but logins are summed, and ut is that of all their CPUs.
  LoadValues load;
  bool background_run_queue = false;
};

/// `all`, then the other groups. With `by_cpu_factor`, a faster CPU weighs more in ut.
std::vector<GroupReading> read_groups(const Cluster& cluster, std::span<const HostReading> hosts, bool by_cpu_factor);

}  // namespace headroom

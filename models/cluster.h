#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/ids.h"
#include "models/resources.h"
#include "models/time.h"

namespace headroom {

/// The hosts of one label.
struct Partition {
  std::string label;
  /// If not, its idle hosts are lent to work with no label.
  bool exclusive = true;
};

struct Host {
  std::string name;
  Resources size{};
  PartitionId partition = kDefaultPartition;
  std::string rack;
  std::vector<std::string> groups;
  std::string cluster;
  std::string type;
  std::string model;
  /// A task takes its duration divided by this.
  double cpu_factor = 1;
  std::optional<double> price_per_hour;
};

struct HostChange {
  Time time = 0;
  HostId host = 0;
  bool up = false;
};

struct Cluster {
  ResourceTypes resources = memory_and_cpu();
  /// The default partition, whose label is empty, then the labels by name.
  std::vector<Partition> partitions{Partition{}};
  /// In file order, and all up at the start.
  std::vector<Host> hosts;
  /// By time, ties in file order. Each host goes down and up in turn.
  std::vector<HostChange> changes;
};

}  // namespace headroom

#pragma once

#include <string>
#include <vector>

#include "analysis/hosts/host_watch.h"
#include "sim/onlooker.h"

namespace headroom::report {

/// Reads the hosts at evenly spaced times for the graphs of groups, and at one moment for the tables.
class HostSamples final : public Onlooker {
 public:
  using Samples = std::vector<double>;

  /// Neighbouring hosts that share a row of the heat map.
  struct Band {
    std::string name;
    std::vector<HostId> hosts;
    Samples cpu;
    Samples free_memory;  ///< Of one host, on average.
  };

  struct JobMemory {
    Samples mean;
    Samples most;
  };

  struct Group {
    std::string name;
    std::vector<bool> has;  ///< By host.
    Samples cpu;
    Samples free_memory;
    std::array<JobMemory, 2> jobs;  ///< Running, and suspended: what each uses on the group's hosts.
    std::vector<Band> bands;
  };

  struct JobOnHost {
    JobId job = 0;
    std::int64_t running = 0;
    std::int64_t suspended = 0;
    Resources allocated{};
  };

  static constexpr std::size_t kMostGroups = 16;

  HostSamples(const Cluster& cluster, Time begin, Time end, Time moment);

  Time moment;
  std::vector<Time> times;
  std::vector<Group> groups;
  std::vector<HostReading> readings;         ///< At the moment.
  std::vector<std::vector<JobOnHost>> jobs;  ///< At the moment, by host.

 private:
  void started(const Task& task) override { add(task, task.count, task.count); }
  void paused(const Task& task, bool suspended) override { add(task, suspended ? -task.count : task.count, 0); }
  void ended(const Task& task, Outcome /*outcome*/) override { add(task, -task.count, -task.count); }
  void host_changed(HostId host, HostStatus from, HostStatus to) override;
  void stands_until(Time next) override;

  void add(const Task& task, std::int64_t running, std::int64_t resident);
  std::vector<HostReading> read(Time time);
  void sample(Time time);
  void sample_jobs(Group& group) const;
  void list_jobs();

  std::vector<HostWatch> watches_;
  std::size_t sampled_ = 0;
};

}  // namespace headroom::report

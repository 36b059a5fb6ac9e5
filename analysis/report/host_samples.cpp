#include "analysis/report/host_samples.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "analysis/hosts/group_reading.h"
#include "analysis/measure.h"
#include "models/host_groups.h"
#include "sim/engine.h"

namespace headroom::report {
namespace {

constexpr Time kSamples = 144;
constexpr std::size_t kMostBands = 40;

HostSamples::Group lay_out(const Cluster& cluster, const std::string& name) {
  HostSamples::Group group{name, std::vector<bool>(cluster.hosts.size())};
  const std::vector<HostId> hosts = hosts_in(cluster, name);
  const std::size_t in_band = (hosts.size() + kMostBands - 1) / kMostBands;
  for (const HostId host : hosts) {
    group.has[host] = true;
    if (group.bands.empty() || group.bands.back().hosts.size() == in_band)
      group.bands.push_back({cluster.hosts[host].name});
    group.bands.back().hosts.push_back(host);
  }
  for (HostSamples::Band& band : group.bands) {
    if (band.hosts.size() > 1) band.name += " to " + cluster.hosts[band.hosts.back()].name;
  }
  return group;
}

/// Over the hosts of which it is known.
double mean(const std::vector<HostReading>& readings, const std::vector<HostId>& hosts, LoadIndex index) {
  double sum = 0;
  double known = 0;
  for (const HostId host : hosts) {
    if (std::isnan(readings[host].raw[index])) continue;
    sum += readings[host].raw[index];
    ++known;
  }
  return ratio(sum, known);
}

}  // namespace

HostSamples::HostSamples(const Cluster& cluster, Time begin, Time end, Time moment)
    : moment(moment), jobs(cluster.hosts.size()) {
  const Time step = std::max<Time>((end - begin + kSamples - 1) / kSamples, 1);
  for (Time time = begin + step / 2; time <= end; time += step) times.push_back(time);
  for (HostId host = 0; host < cluster.hosts.size(); ++host) watches_.emplace_back(cluster, host, begin);
  for (const std::string& name : group_names(cluster)) {
    if (groups.size() < kMostGroups) groups.push_back(lay_out(cluster, name));
  }
}

void HostSamples::add(const Task& task, std::int64_t running, std::int64_t resident) {
  watches_[task.host].add(engine().now(), engine().trace().stages[task.stage], engine().granted(task.stage), running,
                          resident);
}

void HostSamples::host_changed(HostId host, HostStatus /*from*/, HostStatus to) {
  watches_[host].change(engine().now(), to);
}

void HostSamples::stands_until(Time next) {
  const auto sample_before = [&](Time end) {
    while (sampled_ < times.size() && times[sampled_] < end) sample(times[sampled_++]);
  };
  if (readings.empty() && moment < next) {
    sample_before(moment);
    readings = read(moment);
    list_jobs();
  }
  sample_before(next);
}

std::vector<HostReading> HostSamples::read(Time time) {
  std::vector<HostReading> read;
  read.reserve(watches_.size());
  for (HostWatch& watch : watches_) read.push_back(watch.read(time));
  return read;
}

void HostSamples::sample(Time time) {
  const std::vector<HostReading> hosts = read(time);
  const std::vector<GroupReading> loads = read_groups(engine().cluster(), hosts, false);
  for (std::size_t at = 0; at < groups.size(); ++at) {
    Group& group = groups[at];
    group.cpu.push_back(loads[at].load[LoadIndex::kUt]);
    group.free_memory.push_back(loads[at].load[LoadIndex::kMem]);
    for (Band& band : group.bands) {
      band.cpu.push_back(std::round(100 * mean(hosts, band.hosts, LoadIndex::kUt)) / 100);
      band.free_memory.push_back(std::round(mean(hosts, band.hosts, LoadIndex::kMem)));
    }
    sample_jobs(group);
  }
}

void HostSamples::sample_jobs(Group& group) const {
  std::array<std::unordered_map<JobId, std::int64_t>, 2> memory;
  engine().each_running([&](TaskId id) {
    const Task& task = engine().task(id);
    if (!group.has[task.host]) return;
    const Stage& stage = engine().trace().stages[task.stage];
    memory[engine().is_suspended(id) ? 1 : 0][task.job] += task.count * stage.memory_used.value_or(stage.size[kMemory]);
  });
  for (std::size_t state = 0; state < memory.size(); ++state) {
    double sum = 0;
    double most = kNothing;
    for (const auto& [job, used] : memory[state]) {
      sum += static_cast<double>(used);
      most = std::fmax(most, static_cast<double>(used));
    }
    group.jobs[state].mean.push_back(ratio(sum, static_cast<double>(memory[state].size())));
    group.jobs[state].most.push_back(most);
  }
}

void HostSamples::list_jobs() {
  std::map<std::pair<HostId, JobId>, JobOnHost> found;
  engine().each_running([&](TaskId id) {
    const Task& task = engine().task(id);
    JobOnHost& own = found.try_emplace({task.host, task.job}, JobOnHost{task.job}).first->second;
    (engine().is_suspended(id) ? own.suspended : own.running) += task.count;
    for (std::size_t type = 0; type < kMaxResourceTypes; ++type)
      own.allocated[type] += task.count * engine().granted(task.stage)[type];
  });
  for (const auto& [place, job] : found) jobs[place.first].push_back(job);
}

}  // namespace headroom::report

#include "sim/load/host_load.h"

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

constexpr std::array<double, 4> kTimeConstants{15 * kSecond, kMinute, 15 * kMinute, kMinute};

constexpr std::size_t position(LoadIndex index) { return static_cast<std::size_t>(index); }

}  // namespace

double effective_run_queue(double raw, double cpus) {
  cpus = std::max(cpus, 1.0);
  const double whole = std::floor(raw / cpus);
  const double part = raw / cpus - whole;
  const double knee = std::min(1 - 1 / cpus, 0.9);
  return whole + part * (part <= knee ? 1 - knee : 1 - knee * (1 - part) / (1 - knee));
}

HostLoad::HostLoad(const Cluster& cluster, HostId host)
    : background_(cluster.hosts[host].background),
      cpus_(static_cast<double>(std::max<std::int64_t>(cluster.hosts[host].size[kCpu], 1)) / 1000) {
  for (std::size_t average = 0; average < averages_.size(); ++average) averages_[average] = input(average);
  for (const LoadIndex index : {LoadIndex::kTmp, LoadIndex::kSwp, LoadIndex::kMem}) {
    spaces_[position(index) - position(LoadIndex::kTmp)] = {space_of(cluster, cluster.hosts[host], index)};
  }
}

double HostLoad::input(std::size_t average) const {
  const double run_queue = background_.run_queue + static_cast<double>(demand_) / 1000;
  return average == position(LoadIndex::kUt) ? std::min(1.0, run_queue / cpus_) : run_queue;
}

double HostLoad::average_at(std::size_t average, Time time) const {
  const double decay = std::exp(static_cast<double>(since_ - time) / kTimeConstants[average]);
  return input(average) + (averages_[average] - input(average)) * decay;
}

void HostLoad::add(Time now, const Stage& stage, std::int64_t running, std::int64_t resident) {
  if (now > since_) {
    for (std::size_t average = 0; average < averages_.size(); ++average) averages_[average] = average_at(average, now);
    since_ = now;
  }
  demand_ += running * stage.cpu_used.value_or(stage.size[kCpu]);
  for (Space& space : spaces_) {
    const std::int64_t asked = stage.size[space.type];
    space.used += resident * (space.type == kMemory ? stage.memory_used.value_or(asked) : asked);
  }
}

double HostLoad::raw(LoadIndex index, Time time) const {
  if (is_free_space(index)) {
    const Space& space = spaces_[position(index) - position(LoadIndex::kTmp)];
    return space.size == 0 ? std::nan("") : static_cast<double>(std::max<std::int64_t>(space.size - space.used, 0));
  }
  if (!is_modelled(index)) return average_at(position(index), time);
  const std::array modelled{background_.pg, background_.io, background_.ls, background_.it};
  return modelled[position(index) - position(LoadIndex::kPg)];
}

double HostLoad::effective(LoadIndex index, Time time) const {
  return is_run_queue(index) ? effective_run_queue(raw(index, time), cpus_) : raw(index, time);
}

}  // namespace headroom

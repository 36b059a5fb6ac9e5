#include "analysis/hosts/host_watch.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <vector>

#include "sim/load/threshold.h"

namespace headroom {

HostWatch::HostWatch(const Cluster& cluster, HostId host, Time begin)
    : host_(&cluster.hosts[host]), load_(cluster, host), status_(status_at(0)), status_since_(begin) {}

bool HostWatch::exceeds(const Threshold& threshold, Time time) const {
  const double value = load_.effective(threshold.index, time);
  return threshold.sched ? !allows_dispatch(threshold, value) : stops(threshold, value);
}

LoadStatus HostWatch::status_at(Time time) const {
  if (state_ == HostStatus::kDown) return LoadStatus::kUnavail;
  if (state_ == HostStatus::kClosed) return LoadStatus::kClosed;
  const auto exceeded = [&](const Threshold& threshold) { return exceeds(threshold, time); };
  return std::ranges::any_of(host_->thresholds, exceeded) ? LoadStatus::kBusy : LoadStatus::kOk;
}

void HostWatch::note_status(Time time) {
  const LoadStatus status = status_at(time);
  if (status != status_) status_since_ = time;
  status_ = status;
}

/// What is undone within an instant changes no status. Between instants an index moves one way, so it crosses its
/// threshold at most once.
void HostWatch::move_to(Time now) {
  if (now == now_) return;
  note_status(now_);
  std::vector<Time> crossings;
  for (const Threshold& threshold : host_->thresholds) {
    const bool before = exceeds(threshold, now_);
    if (exceeds(threshold, now - 1) == before) continue;
    const auto times = std::views::iota(now_, now);
    crossings.push_back(
        *std::ranges::partition_point(times, [&](Time time) { return exceeds(threshold, time) == before; }));
  }
  std::ranges::sort(crossings);
  for (const Time time : crossings) note_status(time);
  now_ = now;
}

void HostWatch::add(Time now, const Stage& stage, const Resources& given, std::int64_t running, std::int64_t resident) {
  move_to(now);
  load_.add(now, stage, running, resident);
  occupancy_.running += running;
  occupancy_.suspended += resident - running;
  for (std::size_t type = 0; type < kMaxResourceTypes; ++type) occupancy_.allocated[type] += given[type] * resident;
}

void HostWatch::change(Time now, HostStatus status) {
  move_to(now);
  state_ = status;
}

HostReading HostWatch::read(Time now) {
  move_to(now);
  note_status(now);
  HostReading reading{host_, status_, std::max<Time>(now - status_since_, 0), occupancy_};
  if (state_ == HostStatus::kDown) {
    reading.raw.values.fill(std::nan(""));
    return reading;
  }
  for (const LoadIndex index : kEveryLoadIndex) reading.raw[index] = load_.raw(index, now);
  for (const Threshold& threshold : host_->thresholds) {
    reading.exceeded[static_cast<std::size_t>(threshold.index)] = exceeds(threshold, now);
  }
  return reading;
}

}  // namespace headroom

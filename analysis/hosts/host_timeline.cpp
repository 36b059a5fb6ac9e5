#include "analysis/hosts/host_timeline.h"

#include <algorithm>

#include "analysis/timeline/format.h"

namespace headroom {
namespace {

/// Twenty times the slowest average's time constant, which leaves two parts in a billion.
constexpr Time kLoadIsForgotten = 5 * kHour;

}  // namespace

HostTimeline::HostTimeline(const ResultsFile& file, Time first, Time last)
    : file_(file),
      horizon_(std::max<Time>(first - kLoadIsForgotten, 0)),
      ends_(file.open(format::tasks())),
      changes_(file.open(format::host_changes())) {
  const Cluster& cluster = file.scenario().cluster;
  hosts_.reserve(cluster.hosts.size());
  for (HostId host = 0; host < cluster.hosts.size(); ++host) {
    hosts_.emplace_back(cluster, host, file.result().begin);
    keeps_all_.push_back(!cluster.hosts[host].thresholds.empty());
  }
  gather(last);
}

void HostTimeline::gather(Time last) {
  for (auto tasks = file_.open(format::tasks()); const TaskRecord* task = tasks.row(); tasks.next()) {
    const Time from = horizon(task->host);
    if (task->end <= from || task->start > last) continue;
    events_.push_back({std::max(task->start, from), task->stage, task->host, task->count, task->count});
  }
  for (auto pauses = file_.open(format::suspensions()); const auto* pause = pauses.row(); pauses.next()) {
    const Time from = horizon(pause->host);
    if (pause->to <= from || pause->from > last) continue;
    events_.push_back({std::max(pause->from, from), pause->stage, pause->host, -pause->count, 0});
    events_.push_back({pause->to, pause->stage, pause->host, pause->count, 0});
  }
  std::ranges::sort(events_, {}, &Event::time);
}

void HostTimeline::apply(const Event& event) {
  const RunResult& result = file_.result();
  hosts_[event.host].add(event.time, file_.scenario().trace->stages[event.stage],
                         result.sizes[result.size_of_stage[event.stage]], event.running, event.resident);
}

void HostTimeline::advance_to(Time time) {
  while (true) {
    const TaskRecord* task = ends_.row();
    const HostChange* change = changes_.row();
    const Time next = std::min({events_.empty() ? kNever : events_.front().time, task == nullptr ? kNever : task->end,
                                change == nullptr ? kNever : change->time});
    if (next > time) break;
    if (task != nullptr && task->end == next) {
      if (next > horizon(task->host)) apply({next, task->stage, task->host, -task->count, -task->count});
      ends_.next();
    } else if (change != nullptr && change->time == next) {
      hosts_[change->host].change(next, change->status);
      changes_.next();
    } else {
      apply(events_.front());
      events_.pop_front();
    }
  }
  now_ = time;
}

std::vector<HostReading> read_hosts(const ResultsFile& file, Time time) {
  HostTimeline timeline(file, time, time);
  timeline.advance_to(time);
  std::vector<HostReading> readings(file.scenario().cluster.hosts.size());
  for (HostId host = 0; host < readings.size(); ++host) readings[host] = timeline.read(host);
  return readings;
}

}  // namespace headroom

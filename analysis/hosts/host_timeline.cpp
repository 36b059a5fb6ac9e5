#include "analysis/hosts/host_timeline.h"

#include <algorithm>
#include <utility>

#include "analysis/timeline/format.h"
#include "analysis/timeline/storage/file_writer.h"

namespace headroom {
namespace {

/// Twenty times the slowest average's time constant, which leaves two parts in a billion.
constexpr Time kLoadIsForgotten = 5 * kHour;
constexpr std::size_t kBlockRows = 2 * kChunkRows;

/// A host with thresholds may have been busy for any length of time, so it forgets nothing.
std::vector<Time> horizons_of(const Cluster& cluster, Time first) {
  std::vector<Time> horizons(cluster.hosts.size());
  std::ranges::transform(cluster.hosts, horizons.begin(), [&](const Host& host) {
    return host.thresholds.empty() ? std::max<Time>(first - kLoadIsForgotten, 0) : 0;
  });
  return horizons;
}

std::size_t blocks_of(const ResultsFile& file, const StoredTable& table) {
  return (file.reader().rows(table) + kBlockRows - 1) / kBlockRows;
}

Time time_of(const auto* event) { return event == nullptr ? kNever : event->time; }

}  // namespace

HostTimeline::HostTimeline(const ResultsFile& file, Time first, Time last)
    : file_(file),
      horizons_(horizons_of(file.scenario().cluster, first)),
      last_(last),
      starts_(blocks_of(file, format::tasks()), [this](std::size_t block) { return starts_in(block); }),
      pauses_(blocks_of(file, format::suspensions()), [this](std::size_t block) { return pauses_in(block); }),
      ends_(file.open(format::tasks())),
      changes_(file.open(format::host_changes())) {
  const Cluster& cluster = file.scenario().cluster;
  hosts_.reserve(cluster.hosts.size());
  for (HostId host = 0; host < cluster.hosts.size(); ++host) hosts_.emplace_back(cluster, host, file.result().begin);
}

std::vector<HostTimeline::Event> HostTimeline::starts_in(std::size_t block) const {
  std::vector<Event> events;
  for (const TaskRecord& task : file_.reader().read(format::tasks(), block * kBlockRows, kBlockRows)) {
    const Time from = horizons_[task.host];
    if (task.end <= from || task.start > last_) continue;
    events.push_back({std::max(task.start, from), task.stage, task.host, task.count, task.count});
  }
  return events;
}

std::vector<HostTimeline::Event> HostTimeline::pauses_in(std::size_t block) const {
  std::vector<Event> events;
  for (const SuspensionRecord& pause : file_.reader().read(format::suspensions(), block * kBlockRows, kBlockRows)) {
    const Time from = horizons_[pause.host];
    if (pause.to <= from || pause.from > last_) continue;
    events.push_back({std::max(pause.from, from), pause.stage, pause.host, -pause.count, 0});
    events.push_back({pause.to, pause.stage, pause.host, pause.count, 0});
  }
  return events;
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
    BlockMerge<Event>& events = time_of(pauses_.item()) < time_of(starts_.item()) ? pauses_ : starts_;
    const Time next = std::min({time_of(events.item()), task == nullptr ? kNever : task->end, time_of(change)});
    if (next > time) break;
    file_.reader().require(next >= std::exchange(now_, next), next == time_of(change) ? "host_changes" : "tasks");
    if (task != nullptr && task->end == next) {
      if (next > horizons_[task->host]) apply({next, task->stage, task->host, -task->count, -task->count});
      ends_.next();
    } else if (change != nullptr && change->time == next) {
      hosts_[change->host].change(next, change->status);
      changes_.next();
    } else {
      apply(*events.item());
      events.next();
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

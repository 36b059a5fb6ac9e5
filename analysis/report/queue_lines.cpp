#include "analysis/report/queue_lines.h"

#include <algorithm>
#include <cmath>

#include "analysis/output/measure.h"
#include "analysis/results/format.h"

namespace headroom::report {
namespace {

constexpr std::int64_t kMostChanges = 200'000;
constexpr std::int64_t kMostReadings = 20'000;
constexpr std::int64_t kLeastReadings = 48;

Steps readings_that_fit(const ResultsFile& file, const ShownQueues& queues) {
  const Steps steps = file.steps();
  const Cluster& cluster = file.scenario().cluster;
  BySeries<std::int64_t> rows_of(cluster.partitions.size(), cluster.resources.size());
  std::int64_t rows = 0;
  std::int64_t busy = 1;
  for (auto table = file.open(format::queues()); const UseRow* row = table.row(); table.next()) {
    if (!file.result().scheduled[row->series.resource]) continue;
    ++rows;
    busy += ++rows_of[row->series] == 2 ? 1 : 0;
  }
  if (queues.are_of_trace) {
    rows *= std::ssize(queues.paths);
    busy *= std::ssize(queues.paths);
  }
  const std::int64_t most =
      rows <= kMostChanges ? kMostReadings : std::clamp(kMostChanges / busy, kLeastReadings, kMostReadings);
  const Time interval = round_interval((steps.last - steps.first) / most, steps.step);
  return {interval, steps.first / interval * interval, round_up(std::max(steps.last, steps.first), interval)};
}

}  // namespace

QueueLines::QueueLines(const ResultsFile& file, const ShownQueues& queues)
    : file_(file), queues_(queues), readings_(readings_that_fit(file, queues)) {
  read_timeline();
}

QueueLines::Gauges& QueueLines::gauges(const Series& series) {
  return gauges_[{series.queue, series.partition, series.resource}];
}

/// The first that is not before that time.
std::int64_t QueueLines::reading_from(Time time) const {
  return (std::max<Time>(time - readings_.first, 0) + readings_.step - 1) / readings_.step;
}

/// Of the time from this reading to the next. Nothing is held outside the run, so that must not thin out a mean.
Time QueueLines::length_in_run(std::int64_t reading) const {
  const PackedRows<Job>& jobs = file_.scenario().trace->jobs;
  const Time from = readings_.first + reading * readings_.step;
  const Time length =
      std::min(from + readings_.step, file_.result().end) - std::max(from, jobs.empty() ? 0 : jobs[0].submit);
  return length > 0 ? length : readings_.step;
}

void QueueLines::set_level(Gauge& gauge, Time time, double level) const {
  const Time step = readings_.step;
  const Time now = std::max(time - readings_.first, gauge.since);
  if (const std::int64_t reading = gauge.since / step; now / step > reading) {
    const double area = gauge.area + gauge.level * static_cast<double>((reading + 1) * step - gauge.since);
    gauge.means.set(reading, area / static_cast<double>(length_in_run(reading)));
    gauge.means.set(reading + 1, gauge.level);
    gauge.area = 0;
    gauge.since = now / step * step;
  }
  gauge.area += gauge.level * static_cast<double>(now - std::exchange(gauge.since, now));
  gauge.level = level;
}

void QueueLines::set(Gauge& gauge, Time time, double value) const {
  set_level(gauge, time, value);
  gauge.instants.set(reading_from(time), value);
}

void QueueLines::read_timeline() {
  const auto is_shown = [&](const Series& series) {
    return file_.result().scheduled[series.resource] && (!queues_.are_of_trace || series.queue == kRootQueue);
  };
  const auto of = [&](const Series& series, auto units) {
    return amount(static_cast<double>(units), file_.scenario().cluster.resources[series.resource]);
  };
  const Time step = file_.steps().step;
  for (auto rows = file_.open(format::queues()); const UseRow* row = rows.row(); rows.next()) {
    if (!is_shown(row->series)) continue;
    Gauges& own = gauges(row->series);
    set_level(own.used, row->time - step, of(row->series, row->mean));
    set(own.used, row->time, of(row->series, row->value.used));
    set(own.pending, row->time, of(row->series, row->value.pending));
  }
  for (auto rows = file_.open(format::queue_bounds()); const BoundsRow* row = rows.row(); rows.next()) {
    if (!is_shown(row->series)) continue;
    Gauges& own = gauges(row->series);
    own.guarantee.set(reading_from(row->time), of(row->series, row->value.guarantee));
    own.maximum.set(reading_from(row->time), of(row->series, row->value.maximum));
  }
}

void QueueLines::add_tasks(StageId stage, Gauge Gauges::* figure, std::int64_t tasks) {
  if (!queues_.are_of_trace) return;
  const Trace& trace = *file_.scenario().trace;
  const Resources held = held_by_task(trace, file_.result(), stage);
  for (std::uint32_t type = 0; type < trace.resources.size(); ++type) {
    if (!file_.result().scheduled[type] || held[type] == 0) continue;
    Gauge& gauge = gauges({queues_.of_job[trace.stages[stage].job], kDefaultPartition, type}).*figure;
    const auto scale = static_cast<double>(trace.resources[type].scale());
    set(gauge, now_, (std::round(gauge.level * scale) + static_cast<double>(held[type] * tasks)) / scale);
  }
}

void QueueLines::asked(StageId stage, std::int32_t more) { add_tasks(stage, &Gauges::pending, more); }

void QueueLines::started(const TaskRecord& task) {
  add_tasks(task.stage, &Gauges::pending, -task.count);
  add_tasks(task.stage, &Gauges::used, task.count);
}

void QueueLines::ended(const TaskRecord& task) { add_tasks(task.stage, &Gauges::used, -task.count); }

void QueueLines::write(JsonWriter& out) {
  out.key("first").integer(readings_.first);
  out.key("step").integer(readings_.step);
  out.key("last").integer(readings_.last);
  out.key("series").array([&] {
    for (auto& [key, own] : gauges_) {
      out.object([&, series = key, &of = own] {
        out.key("queue").integer(std::get<0>(series));
        out.key("partition").integer(std::get<1>(series));
        out.key("resource").integer(std::get<2>(series));
        for (const auto& [name, gauge] : {std::pair{"used", &of.used}, {"pending", &of.pending}}) {
          set_level(*gauge, readings_.last + readings_.step, 0);
          gauge->instants.write(out.key(name));
          gauge->means.write(out.key(std::string(name) + "_mean"));
        }
        of.guarantee.write(out.key("guarantee"));
        of.maximum.write(out.key("maximum"));
      });
    }
  });
}

}  // namespace headroom::report

#include "analysis/output/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/hosts/load_csv.h"
#include "analysis/metrics/metrics.h"
#include "analysis/output/csv_writer.h"
#include "analysis/policies/policy.h"
#include "analysis/results/format.h"
#include "analysis/results/results_file.h"
#include "analysis/usage/account_tree.h"
#include "models/text/diagnostics.h"

namespace headroom {
namespace {

std::string_view word(std::span<const std::string_view> words, auto value) {
  return words[static_cast<std::size_t>(value)];
}

Time between(Time from, Time to) { return to == kNever ? kNever : to - from; }

/// Without the last digits of a sum of doubles, which are noise.
double tidy(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }

void export_jobs(const ResultsFile& file, CsvWriter& csv) {
  const Trace& trace = *file.scenario().trace;
  const RunResult& result = file.result();
  csv.row({"job",        "user",      "queue",   "submit",         "start",
           "end",        "wait",      "delay",   "state",          "reason",
           "turnaround", "name",      "project", "deadline",       "preempted_tasks",
           "lost_work",  "warm_up",   "held",    "memory_seconds", "core_seconds",
           "cost",       "backfilled"});
  const Biller biller = file.bills();
  for (JobId id = 0; id < trace.jobs.size(); ++id) {
    const Job& job = trace.jobs[id];
    const JobResult& ran = result.jobs[id];
    const Time end = ran.state == JobState::kFinished ? ran.end : kNever;
    csv.text(trace.id_of(job)).text(trace.names[job.user]);
    csv.text(queue_name(trace, job, result, ran));
    csv.time(job.submit).time(ran.start).time(has_failed(ran) ? kNever : ran.end);
    csv.seconds(between(job.submit, ran.start)).seconds(between(job.submit + ran.ideal, end));
    csv.text(word(format::kJobStates, ran.state)).text(result.reasons[ran.reason]).seconds(between(job.submit, end));
    csv.text(trace.names[job.name]).text(trace.names[job.project]).time(job.deadline);
    csv.integer(ran.preempted_tasks).number(tidy(ran.lost_work)).text(job.warm_up ? "true" : "");
    const Bill bill = biller.of_job(id);
    csv.seconds(job.held);
    for (const std::size_t type : {kMemory, kCpu})
      csv.number(tidy(amount(bill.held[type], trace.resources[type]) / kSecond));
    csv.number(tidy(bill.cost)).text(ran.backfilled ? "true" : "").end_row();
  }
}

/// The job, stage and host of an attempt.
void write_attempt(const Scenario& scenario, const auto& record, CsvWriter& csv) {
  const Trace& trace = *scenario.trace;
  csv.text(trace.id_of(record.job)).text(trace.names[trace.stages[record.stage].name]);
  csv.text(scenario.cluster.hosts[record.host].name);
}

void export_tasks(const ResultsFile& file, CsvWriter& csv) {
  csv.row({"job", "stage", "host", "start", "end", "outcome"});
  file.each_task([&](const TaskRecord& task) {
    for (std::int32_t each = 0; each < task.count; ++each) {
      write_attempt(file.scenario(), task, csv);
      csv.time(task.start).time(task.end).text(word(format::kOutcomes, task.outcome)).end_row();
    }
  });
}

void export_preemptions(const ResultsFile& file, CsvWriter& csv) {
  csv.row({"time", "action", "job", "stage", "host", "queue", "start", "rule", "lost_work"});
  for (auto records = file.open(format::preemptions()); const auto* record = records.row(); records.next()) {
    csv.time(record->time).text(word(format::kActions, record->action));
    write_attempt(file.scenario(), *record, csv);
    csv.text(file.result().queues[record->queue].path).time(record->start);
    csv.text(word(format::kRules, record->rule)).number(tidy(record->lost_work)).end_row();
  }
}

void export_suspensions(const ResultsFile& file, CsvWriter& csv) {
  csv.row({"job", "stage", "host", "count", "from", "to"});
  for (const SuspensionRecord& record : file.suspensions()) {
    write_attempt(file.scenario(), record, csv);
    csv.integer(record.count).time(record.from).time(record.to).end_row();
  }
}

/// A row for every series at one time. `figures(series, resource type)` writes the cells after the series' names.
void write_each_series(const ResultsFile& file, Time time, CsvWriter& csv, const auto& figures) {
  const Cluster& cluster = file.scenario().cluster;
  const std::vector<QueueResult>& queues = file.result().queues;
  for (QueueId queue = 0; queue < queues.size(); ++queue) {
    for (PartitionId partition = 0; partition < cluster.partitions.size(); ++partition) {
      for (std::uint32_t resource = 0; resource < cluster.resources.size(); ++resource) {
        const ResourceType& type = cluster.resources[resource];
        csv.time(time).text(queues[queue].path).text(cluster.partitions[partition].label).text(type.name);
        figures(Series{queue, partition, resource}, type);
        csv.end_row();
      }
    }
  }
}

void export_queues(const ResultsFile& file, CsvWriter& csv) {
  csv.row({"time", "queue", "partition", "resource", "used", "reserved", "pending", "used_capacity",
           "absolute_used_capacity", "guarantee", "maximum", "mean", "peak", "fair_share", "steady_share"});
  const bool is_fair = policy_of(file.scenario()).name == "fair";
  Playback shares(file, format::fair_shares());
  Playback uses(file, format::queues());
  Playback bounds(file, format::queue_bounds());
  const Steps steps = file.steps();
  for (Time time = steps.first; time <= steps.last; time += steps.step) {
    uses.advance_to(time);
    shares.advance_to(time);
    bounds.advance_to(time);
    write_each_series(file, time, csv, [&](const Series& series, const ResourceType& type) {
      const UseRow& row = uses[series];
      const QueueUse& use = row.value;
      // The Fair Scheduler leaves reservations out of what it calls used.
      csv.amount(use.used - (is_fair ? use.reserved : 0), type).amount(use.reserved, type).amount(use.pending, type);
      csv.number(use.used_capacity).number(use.absolute_used_capacity);
      csv.amount(bounds[series].value.guarantee, type).amount(bounds[series].value.maximum, type);
      if (row.time == time) {
        csv.number(tidy(row.mean / type.scale())).amount(row.peak, type);
      } else {
        csv.amount(use.used, type).amount(use.used, type);
      }
      is_fair ? csv.amount(shares[series].value, type).amount(bounds[series].value.guarantee, type)
              : csv.text("").text("");
    });
  }
}

void export_rounds(const ResultsFile& file, CsvWriter& csv) {
  csv.row({"time", "queue", "partition", "resource", "used", "pending", "guarantee", "ideal", "untouchable",
           "preemptable", "to_preempt", "maximum", "reserved", "pending_less_reserved", "target"});
  Playback figures(file, format::rounds());
  Playback bounds(file, format::round_bounds());
  for (auto times = file.open(format::round_times()); const Time* time = times.row(); times.next()) {
    figures.advance_to(*time);
    bounds.advance_to(*time);
    write_each_series(file, *time, csv, [&](const Series& series, const ResourceType& type) {
      const RoundFigures& round = figures[series].value;
      const QueueBounds& bound = bounds[series].value;
      for (const std::int64_t amount :
           {round.used, round.pending, bound.guarantee, round.ideal, round.untouchable, round.preemptable,
            round.to_preempt, bound.maximum, round.reserved, round.unreserved, round.target}) {
        csv.amount(amount, type);
      }
    });
  }
}

void export_metrics(const ResultsFile& file, CsvWriter& csv) {
  const MetricsTable table(file.scenario(), file.result());
  csv.text("queue");
  for (const Metric& metric : metric_catalogue(file.scenario().cluster)) csv.text(metric.name);
  csv.end_row();
  for (QueueId queue = 0; queue < file.result().queues.size(); ++queue) {
    csv.text(file.result().queues[queue].path);
    for (const Metric& metric : table.of(queue)) csv.fixed(metric.value, decimals(metric.unit));
    csv.end_row();
  }
}

void export_accounts(const ResultsFile& file, CsvWriter& csv) {
  const AccountTree tree(file);
  tree.with_parents(shares_beside_use(tree, file)).write_csv(csv);
}

struct Exporter {
  std::string_view table;
  void (*write)(const ResultsFile&, CsvWriter&);
};

constexpr auto kExporters = std::to_array<Exporter>({{"jobs", export_jobs},
                                                     {"tasks", export_tasks},
                                                     {"queues", export_queues},
                                                     {"rounds", export_rounds},
                                                     {"preemptions", export_preemptions},
                                                     {"suspensions", export_suspensions},
                                                     {"hosts", export_hosts},
                                                     {"metrics", export_metrics},
                                                     {"accounts", export_accounts}});

}  // namespace

std::vector<std::string> exported_tables() {
  std::vector<std::string> names;
  names.reserve(kExporters.size());
  for (const Exporter& exporter : kExporters) names.emplace_back(exporter.table);
  return names;
}

void export_table(const std::string& path, const std::string& table, std::ostream& out, bool dates) {
  const auto* exporter = std::ranges::find(kExporters, table, &Exporter::table);
  if (exporter == kExporters.end()) {
    const std::vector<std::string> names = exported_tables();
    throw InputError(fmt::format("there is no table '{}'{}\nThe tables are: {}", table, did_you_mean(table, names),
                                 fmt::join(names, ", ")));
  }
  CsvWriter csv(out);
  const ResultsFile file(path);
  if (dates && !file.scenario().shows_dates())
    throw InputError({path}, "this run's trace has seconds, not dates; leave out --dates");
  if (dates) csv.show_dates(file.scenario().timezone);
  exporter->write(file, csv);
  csv.flush();
}

}  // namespace headroom

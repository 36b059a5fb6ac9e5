#include "analysis/metrics/history.h"
#include "analysis/metrics/history_verdict.h"
#include "analysis/metrics/metrics.h"
#include "analysis/metrics/not_finished.h"
#include "analysis/metrics/targets.h"
#include "analysis/output/json_writer.h"
#include "analysis/output/summary.h"

namespace headroom {
namespace {

void write_metrics(JsonWriter& out, const Metrics& metrics) {
  out.object([&] {
    for (const Metric& metric : metrics) out.key(metric.name).number(metric.value, decimals(metric.unit));
  });
}

void write_scope(JsonWriter& out, const MetricsTable& table, QueueId queue) {
  const Metrics metrics = table.of(queue);
  write_metrics(out.key("metrics"), metrics);
  if (value_of(metrics, "rejected_jobs") + value_of(metrics, "unfinished_jobs") > 0) {
    write_metrics(out.key("finished_jobs_only"), table.of_finished_jobs(queue));
  }
}

void write_not_finished(JsonWriter& out, const Trace& trace, const NotFinished& group) {
  out.object([&] {
    out.key("state").text(group.state_name());
    out.key("reason").text(group.reason);
    out.key("jobs").array([&] {
      for (const JobId job : group.jobs) out.text(trace.id_of(job));
    });
  });
}

}  // namespace

std::string summary_json(const Scenario& scenario, const RunResult& result) {
  const MetricsTable table(scenario, result);
  JsonWriter out;
  out.object([&] {
    out.key("hosts").number(scenario.cluster.hosts.size(), 0);
    out.key("tasks").number(result.tasks, 0);
    out.key("backfilled_jobs").number(backfilled_jobs(*scenario.trace, result), 0);
    write_scope(out, table, kRootQueue);
    out.key("queues").object([&] {
      for (QueueId queue = kRootQueue + 1; queue < result.queues.size(); ++queue) {
        out.key(result.queues[queue].path).object([&] { write_scope(out, table, queue); });
      }
    });
    if (const auto verdict = HistoryVerdict::of(scenario, result)) {
      out.key("history").object([&] {
        verdict->write(out);
        History(scenario, result).write(out);
      });
    }
    out.key("not_finished").array([&] {
      for (const NotFinished& group : not_finished_by_reason(result)) write_not_finished(out, *scenario.trace, group);
    });
    out.key("targets").objects(targets_of(scenario), [&](const Target& target) {
      out.key("target").text(target.text);
      out.key("met").flag(target.score(table, result).met);
    });
    out.key("notes").texts(result.notes);
  });
  return out.json() + "\n";
}

}  // namespace headroom

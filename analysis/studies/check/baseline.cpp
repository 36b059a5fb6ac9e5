#include "analysis/studies/check/baseline.h"

#include <fmt/core.h>
#include <google/protobuf/util/json_util.h>

#include "analysis/metrics/metrics.h"
#include "analysis/output/json_writer.h"
#include "analysis/results/results_file.h"
#include "analysis/studies/digest.h"
#include "analysis/why/replay.h"
#include "models/readers/io/line_reader.h"
#include "proto/study.pb.h"

namespace headroom {
namespace {

constexpr int kVersion = 2;
constexpr int kDecimals = 6;

double as_written(double value) { return std::round(value * 1e6) / 1e6; }

Baseline::ByMetric metrics_of(const MetricsTable& table, QueueId queue) {
  const Metrics all = table.of(queue);
  if (value_of(all, "jobs") == 0) return {{"jobs", 0}};
  Baseline::ByMetric metrics;
  for (const Metric& metric : all) metrics[metric.name] = as_written(metric.value);
  for (const Metric& metric : table.of_finished_jobs(queue)) metrics[metric.name] = as_written(metric.value);
  std::erase_if(metrics, [](const auto& metric) { return std::isnan(metric.second); });
  return metrics;
}

/// Version 1 had a parent's own time below its guarantee, and priced queues by the average host.
void migrate_from_version_1(Baseline& baseline) {
  std::map<std::string, double> worst_child;
  for (auto& [path, queue] : baseline.queues | std::views::reverse) {
    if (path != "root") queue.metrics.erase("cost");
    const auto starved = queue.metrics.find("starved_time");
    if (starved == queue.metrics.end()) continue;
    if (worst_child.contains(path)) starved->second = worst_child[path];
    if (path == "root") continue;
    double& of_parent = worst_child[path.substr(0, path.rfind('.'))];
    of_parent = std::max(of_parent, starved->second);
  }
}

Baseline parse(const std::string& path, std::string_view text) {
  pb::Baseline stored;
  const auto status = google::protobuf::util::JsonStringToMessage({text.data(), text.size()}, &stored);
  if (!status.ok() || stored.headroom_baseline() < 1 || stored.headroom_baseline() > kVersion ||
      !stored.queues().contains("root")) {
    throw InputError({path},
                     "this is neither the results of a run nor a whole baseline that this version reads; write one "
                     "with --update-baseline");
  }
  Baseline baseline;
  baseline.trace = stored.trace();
  baseline.not_finished.insert(stored.not_finished().begin(), stored.not_finished().end());
  baseline.hadoop_keys.names.insert(stored.hadoop_keys().begin(), stored.hadoop_keys().end());
  if (stored.headroom_baseline() > 1) baseline.hadoop_keys.known = HadoopKeys::Known::kAll;
  for (const auto& [name, queue] : stored.queues()) {
    baseline.queues[name] = {{queue.metrics().begin(), queue.metrics().end()},
                             {queue.noise().begin(), queue.noise().end()}};
  }
  if (stored.headroom_baseline() == 1) migrate_from_version_1(baseline);
  return baseline;
}

void write_figures(JsonWriter& out, const Baseline::ByMetric& figures) {
  out.object([&] {
    for (const auto& [name, value] : figures) out.key(name).number(value, value == std::round(value) ? 0 : kDecimals);
  });
}

}  // namespace

Baseline::Baseline(const Scenario& scenario, const RunResult& result)
    : trace(digest_of(*scenario.trace)), hadoop_keys(*scenario.settings), to_rerun(scenario) {
  const MetricsTable table(scenario, result);
  for (QueueId queue = 0; queue < result.queues.size(); ++queue)
    queues[result.queues[queue].path].metrics = metrics_of(table, queue);
  for (JobId job = 0; job < result.jobs.size(); ++job) {
    if (has_failed(result.jobs[job])) not_finished.emplace(scenario.trace->id_of(job));
  }
}

std::string Baseline::digest_of(const Trace& trace) { return fmt::format("{:016x}", digest_of_jobs(trace)); }

Baseline Baseline::read(const std::string& path) {
  if (!is_hdf5(path)) return parse(path, LineReader(path).rest());
  const auto file = std::make_shared<const ResultsFile>(path);
  Baseline baseline(file->scenario(), file->result());
  baseline.stored = file;
  return baseline;
}

void Baseline::measure_noise(const Noise& noise, std::size_t threads) {
  if (!to_rerun) return;
  lacks_noise = stored != nullptr && !replay(*stored, {});
  if (lacks_noise) return to_rerun.reset();
  const auto reruns = noise.rerun(*to_rerun, threads, [](const Scenario& moved, const RunResult& result) {
    return Baseline(moved, result).queues;
  });
  to_rerun.reset();
  for (auto& [path, queue] : queues) {
    std::map<std::string, Range> ranges;
    for (const auto& rerun : reruns) {
      if (!rerun.contains(path)) continue;
      for (const auto& [name, value] : rerun.at(path).metrics) ranges[name].add(value);
    }
    for (const auto& [name, range] : ranges) {
      if (range.width() > 0) queue.noise[name] = as_written(range.width());
    }
  }
}

std::vector<std::string> Baseline::paths() const {
  const auto keys = std::views::keys(queues);
  return {keys.begin(), keys.end()};
}

std::string Baseline::text() const {
  JsonWriter out;
  out.object([&] {
    out.key("headroom_baseline").number(kVersion, 0);
    out.key("trace").text(trace);
    out.key("not_finished").texts(not_finished);
    out.key("hadoop_keys").texts(hadoop_keys.names);
    out.key("queues").object([&] {
      for (const auto& queue : queues) {
        out.key(queue.first).object([&] {
          write_figures(out.key("metrics"), queue.second.metrics);
          write_figures(out.key("noise"), queue.second.noise);
        });
      }
    });
  });
  return out.json() + "\n";
}

}  // namespace headroom

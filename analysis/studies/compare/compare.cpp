#include "analysis/studies/compare/compare.h"

#include <fmt/format.h>

#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

#include "analysis/metrics/metrics.h"
#include "analysis/metrics/supply.h"
#include "analysis/output/text_table.h"
#include "analysis/studies/compare/settings_list.h"
#include "analysis/studies/digest.h"
#include "analysis/why/replay.h"
#include "sim/accounting/describe.h"

namespace headroom {
namespace {

using Scope = Comparison::Scope;
using Difference = Comparison::Difference;

struct Reading {
  Scope scope;
  std::string name;
  Metric metric;
};

void read_users(std::vector<Reading>& readings, const Trace& trace, const RunResult& result) {
  std::map<std::string_view, std::vector<double>> delays;
  for (JobId id = 0; id < trace.jobs.size(); ++id) {
    const Job& job = trace.jobs[id];
    if (!job.warm_up) delays[trace.names[job.user]].push_back(seconds(delay_of(job.submit, result.jobs[id])));
  }
  for (auto& [user, own] : delays) {
    const auto jobs = static_cast<double>(own.size());
    const Metrics metrics{{"jobs", Measure::kCount, jobs},
                          {"delay.mean", Measure::kSeconds, std::accumulate(own.begin(), own.end(), 0.0) / jobs},
                          {"delay.p95", Measure::kSeconds, percentile(own, 95)}};
    for (const Metric& metric : metrics) readings.push_back({Scope::kUser, std::string(user), metric});
  }
}

std::vector<Reading> read_run(const Scenario& scenario, const RunResult& result) {
  const MetricsTable table(scenario, result);
  std::vector<Reading> readings;
  for (QueueId queue = 0; queue < result.queues.size(); ++queue) {
    const Metrics metrics = table.of(queue);
    if (queue != kRootQueue && value_of(metrics, "jobs") == 0) continue;
    for (const Metric& metric : metrics)
      readings.push_back({queue == kRootQueue ? Scope::kCluster : Scope::kQueue, result.queues[queue].path, metric});
  }
  read_users(readings, *scenario.trace, result);
  return readings;
}

/// Keeps the differences in the order in which they are first met.
class Differences {
 public:
  /// False if the ranges are left out, because reruns would be of another schedule than the stored one.
  bool add_run(const ResultsFile& run, double Difference::* value, Range Difference::* range, const Noise& noise,
               std::size_t threads) {
    for (const Reading& reading : read_run(run.scenario(), run.result())) of(reading).*value = reading.metric.value;
    if (noise.repeat > 0 && !replay(run, {})) return false;
    for (const auto& rerun : noise.rerun(run.scenario(), threads, read_run)) {
      for (const Reading& reading : rerun) (of(reading).*range).add(reading.metric.value);
    }
    return true;
  }

  std::vector<Difference> all;

 private:
  Difference& of(const Reading& reading) {
    const auto [place, added] = places_.try_emplace({reading.scope, reading.name, reading.metric.name}, all.size());
    if (added) all.push_back({reading.scope, reading.name, reading.metric.name, reading.metric.unit});
    return all[place->second];
  }

  std::map<std::tuple<Scope, std::string, std::string>, std::size_t> places_;
};

/// Returns how many both have.
std::size_t add_jobs(std::vector<Difference>& differences, const ResultsFile& before, const ResultsFile& after) {
  const auto delay = [](const ResultsFile& run, JobId job) {
    return seconds(delay_of(run.scenario().trace->jobs[job].submit, run.result().jobs[job]));
  };
  std::unordered_map<std::string_view, JobId> earlier;
  for (JobId id = 0; id < before.result().jobs.size(); ++id) earlier.emplace(before.scenario().trace->id_of(id), id);
  std::size_t in_both = 0;
  for (JobId id = 0; id < after.result().jobs.size(); ++id) {
    const Job& job = after.scenario().trace->jobs[id];
    const std::string_view name = after.scenario().trace->id_of(job);
    const auto same = earlier.find(name);
    if (same == earlier.end()) continue;
    ++in_both;
    if (!job.warm_up && delay(before, same->second) != delay(after, id))
      differences.push_back(
          {Scope::kJob, std::string(name), "delay", Measure::kSeconds, delay(before, same->second), delay(after, id)});
  }
  return in_both;
}

/// What is in the files of hosts and outages is summed up, as the settings have only their names.
std::map<std::string, std::string> settings_of(const Scenario& scenario) {
  std::map<std::string, std::string> settings = list_settings(*scenario.settings);
  const Resources whole = cluster_size(scenario.cluster);
  settings["(hosts)"] =
      counted(std::ssize(scenario.cluster.hosts), "host") + ": " + describe(whole, scenario.cluster.resources);
  settings["(outages)"] = counted(std::ssize(scenario.cluster.changes), "change");
  return settings;
}

}  // namespace

std::vector<Comparison::Setting> changed_settings(const Scenario& before, const Scenario& after) {
  std::map<std::string, std::string> old = settings_of(before);
  std::map<std::string, std::string> now = settings_of(after);
  for (const auto& [path, value] : old) now.try_emplace(path);
  std::vector<Comparison::Setting> changed;
  for (const auto& [path, value] : now) {
    if (old[path] != value) changed.push_back({path, old[path], value});
  }
  return changed;
}

Comparison::Comparison(const ResultsFile& before, const ResultsFile& after, const Noise& noise, std::size_t threads)
    : settings(changed_settings(before.scenario(), after.scenario())) {
  const Noise alike{noise.repeat, noise.jitter_of(*before.scenario().trace)};
  Differences found;
  const bool reran_before = found.add_run(before, &Difference::before, &Difference::before_range, alike, threads);
  const bool reran_after = found.add_run(after, &Difference::after, &Difference::after_range, alike, threads);
  if (noise.repeat > 0 && (reran_before || reran_after)) reruns = alike.text(*before.scenario().trace);
  if (!reran_before) notes.push_back(Noise::left_out("The ranges of the first run are"));
  if (!reran_after) notes.push_back(Noise::left_out("The ranges of the second run are"));
  differences = std::move(found.all);
  const std::size_t in_both = add_jobs(differences, before, after);
  if (digest_of_jobs(*before.scenario().trace) != digest_of_jobs(*after.scenario().trace)) {
    notes.push_back(fmt::format("The workloads differ: {} before and {} after, {} with the same id.",
                                counted(std::ssize(before.result().jobs), "job"),
                                with_commas(std::ssize(after.result().jobs)), with_commas(in_both)));
  }
  std::set<std::string> holders;
  for (const ResultsFile* run : {&before, &after}) {
    for (const JobResult& job : run->result().jobs) {
      const QueueId queue = job.counted_queue();
      if (queue != kNone) holders.insert(run->result().queues[queue].path);
    }
    for (const std::string& note : run->result().notes) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }
  leaves.assign(holders.begin(), holders.end());
  judge_queues(before, after, noise, threads);
}

void Comparison::judge_queues(const ResultsFile& before, const ResultsFile& after, const Noise& noise,
                              std::size_t threads) {
  Baseline baseline(before.scenario(), before.result());
  baseline.stored = {std::shared_ptr<void>(), &before};
  const Judge judge(before.scenario().cluster, {}, noise, threads);
  const Tolerance usual = Tolerance::by_default(before.scenario().cluster);
  const Baseline now(after.scenario(), after.result());
  for (const auto& [path, queue] : now.queues) {
    if (!baseline.queues.contains(path)) continue;
    if (std::optional<Verdict> lost = more_jobs_lost(path, baseline.queues[path].metrics, queue.metrics)) {
      lose_jobs.push_back(std::move(*lost));
      continue;
    }
    std::ranges::copy_if(judge.verdicts(baseline, path, queue.metrics), std::back_inserter(worse),
                         [](const Verdict& verdict) { return verdict.level != Verdict::Level::kPass; });
    const double was = figure_of(baseline.queues[path].metrics, usual.name.metric, kNothing);
    better += was - figure_of(queue.metrics, usual.name.metric, kNothing) > usual.allowance(was) ? 1 : 0;
  }
  std::ranges::stable_sort(worse, {}, &Verdict::level);
}

}  // namespace headroom

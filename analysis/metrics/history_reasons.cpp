#include "analysis/metrics/history_reasons.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/metrics/occupancy.h"
#include "analysis/output/measure.h"
#include "analysis/output/text_table.h"
#include "proto/scenario.pb.h"

namespace headroom {
namespace {

using HistoryReasons = std::vector<HistoryReason>;

constexpr double kMuchIdle = 0.25;

/// A window only chooses a part of history.
bool changes_workload(const pb::TraceFile& trace) {
  const bool other_load = (trace.has_load() && trace.load() != 1) || !trace.queue_load().empty();
  return other_load || trace.has_only() || trace.has_except() || !trace.rename_queues().empty() ||
         !trace.jitter().empty() || trace.has_limit_factor() || !trace.limit_cap().empty();
}

/// Not those that say how a file is read, what things cost, or how results are shown.
bool bears_on_scheduling(std::string_view path) {
  const auto has = [&](std::string_view part) { return path.find(part) != std::string_view::npos; };
  if (path.starts_with("hosts.")) return std::ranges::count(path, '.') > 1 && !has(".options") && !has(".price_");
  return path.starts_with("capacity.") || path.starts_with("fair.") || path.starts_with("batch.") ||
         path.starts_with("plans.") || (path.starts_with("slurm.") && !path.starts_with("slurm.config"));
}

bool flags_change_settings(const pb::Scenario& settings) {
  return std::ranges::any_of(settings.origins(), [](const auto& origin) {
    return (origin.second.file() == "--set" || origin.second.file() == "-D") && bears_on_scheduling(origin.first);
  });
}

bool starts_in_mid_trace(const Scenario& scenario) {
  return scenario.settings && std::ranges::any_of(scenario.settings->traces(), [](const pb::TraceFile& trace) {
           return !trace.from().empty() && trace.warm_up().empty();
         });
}

HistoryReason no_warm_up() {
  return {"no_warm_up", "The window opens on an empty cluster, unlike the real one; give the trace a warm_up."};
}

bool lacks_most_times(const Trace& trace, const HistoryErrors& errors) {
  return 2 * errors.recorded_jobs() < trace.counted_jobs();
}

HistoryReason few_times() {
  return {"few_times", "Most jobs have no recorded times, as when a short log cuts them; give a longer history."};
}

HistoryReason jobs_kept_out() {
  return {"not_finished",
          "A limit, a queue or the size of the hosts keeps out jobs that really ran; 'headroom explain' gives each "
          "one's reason."};
}

HistoryReason hosts_missing(const Scenario& scenario, const Occupancy& real) {
  return {"hosts_missing",
          fmt::format(
              "The real jobs held up to about {} of the {} that these hosts have, so hosts are missing. If you gave "
              "fewer on purpose, a difference is to be expected.",
              percent(real.peak), scenario.cluster.resources[real.peak_resource].name)};
}

HistoryReason only_totals(const HistoryErrors& errors) {
  return {"only_totals", fmt::format("Only totals are known of {}, and they cannot tell waiting from work; {}.",
                                     counted(errors.from_totals, "job"), kCureForTotals)};
}

HistoryReason why_replay_is_faster(const Occupancy& real) {
  if (real.idle_while_waiting < kMuchIdle) {
    return {"order",
            "The real jobs waited while these hosts were busy, so the real scheduler probably took them in "
            "another order: compare its priorities, shares and backfilling."};
  }
  return {"limits_missing",
          fmt::format("The real jobs waited while {} of these hosts stood idle, so the cluster probably had limits, "
                      "reservations, holds or other jobs that were not given. If you gave more hosts or looser limits "
                      "on purpose, a difference is to be expected.",
                      percent(real.idle_while_waiting))};
}

HistoryReason why_replay_is_slower(const Occupancy& replay) {
  if (replay.idle_while_waiting < kMuchIdle) {
    return {"order",
            "The replay's jobs waited while the hosts were busy, so the real scheduler probably packed them "
            "better or took them in another order: compare its priorities, shares and backfilling."};
  }
  return {"limits_too_tight",
          fmt::format("The replay's jobs waited while {} of the hosts stood idle, so a limit or the size of the hosts "
                      "holds back jobs that really ran; 'headroom explain' names it. If you set that on purpose, a "
                      "difference is to be expected.",
                      percent(replay.idle_while_waiting))};
}

HistoryReason other_run_times(bool replay_is_slower) {
  return {"run_times", replay_is_slower
                           ? "Once started, jobs take longer than they really did, so limits, preemption or slow hosts "
                             "probably hold back their tasks; 'headroom explain' names the cause."
                           : "Once started, jobs really took longer, so their tasks were probably held back, suspended "
                             "or run again, or the hosts were slower."};
}

/// From the times alone.
HistoryReason by_times(const Scenario& scenario, const RunResult& result, const HistoryErrors& errors,
                       const Occupancy& real) {
  if (errors.wait_error < -1) return why_replay_is_faster(real);
  if (errors.wait_error > 1) return why_replay_is_slower(Occupancy::simulated(scenario, result));
  if (std::abs(errors.turnaround_error) > 1) return other_run_times(errors.turnaround_error > 0);
  if (scenario.settings && scenario.settings->has_slurm()) {
    return {"order",
            "The means agree but single jobs do not. On a busy cluster that is also so between two runs of Slurm "
            "itself. If one user or partition is far off, compare its priorities, shares and limits."};
  }
  return {"order",
          "The means agree but the jobs do not, so the real scheduler probably favoured other jobs: compare "
          "its priorities, shares and limits."};
}

}  // namespace

HistoryReasons changes_on_purpose(const Scenario& scenario) {
  HistoryReasons changes;
  if (!scenario.settings) return changes;
  const auto add = [&](std::string_view name, std::string_view what) {
    changes.push_back({name, fmt::format("This run {}, so a difference is to be expected. To see how far the replay "
                                         "can be trusted, run it once with no changes.",
                                         what)});
  };
  if (std::ranges::any_of(scenario.settings->traces(), changes_workload))
    add("workload_changed", "changes the workload");
  if (!scenario.settings->failures().empty()) add("failures_added", "adds random failures");
  if (flags_change_settings(*scenario.settings)) add("settings_changed", "changes settings with --set or -D");
  return changes;
}

HistoryReasons likely_reasons(const Scenario& scenario, const RunResult& result, const HistoryErrors& errors) {
  HistoryReasons reasons;
  const Occupancy real = errors.largest() > 1 ? Occupancy::recorded(scenario, result) : Occupancy();
  const bool mostly_totals = 2 * errors.from_totals > errors.recorded_jobs();
  // The peak is an estimate for jobs whose containers come and go, and a rough one if only their totals are known.
  const bool has_masters = scenario.trace->has(StageKind::kMaster);
  const bool overfull = real.peak > (mostly_totals ? 2 : has_masters ? 1.5 : 1.1);
  // Too few hosts cannot be why a replay is the faster.
  const bool hosts_explain_it = overfull && errors.wait_error >= -1 && errors.turnaround_error >= -1;
  if (hosts_explain_it) reasons.push_back(hosts_missing(scenario, real));
  if (errors.not_finished_error > 1) reasons.push_back(jobs_kept_out());
  if (mostly_totals) reasons.push_back(only_totals(errors));
  if (errors.wait_error < -1 && starts_in_mid_trace(scenario)) reasons.push_back(no_warm_up());
  // Totals alone are enough to make a match rough.
  if (!hosts_explain_it && errors.of_times() > (mostly_totals ? kMostForRough : 1))
    reasons.push_back(lacks_most_times(*scenario.trace, errors) ? few_times()
                                                                : by_times(scenario, result, errors, real));
  if (overfull && !hosts_explain_it) reasons.push_back(hosts_missing(scenario, real));
  return reasons;
}

}  // namespace headroom

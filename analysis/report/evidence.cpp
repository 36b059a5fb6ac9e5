#include "analysis/report/evidence.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/results/peak.h"
#include "analysis/studies/digest.h"
#include "analysis/why/replay.h"

namespace headroom::report {
namespace {

constexpr std::size_t kWorstJobs = 50;
constexpr std::size_t kMostTenants = 5000;

/// Those that did not finish are listed by their reasons.
std::vector<JobId> most_delayed(const Trace& trace, const RunResult& result) {
  const auto delay = [&](JobId job) { return delay_of(trace.jobs[job].submit, result.jobs[job]); };
  std::vector<JobId> jobs;
  for (JobId job = 0; job < trace.jobs.size(); ++job) {
    if (!trace.jobs[job].warm_up && delay(job) > 0 && delay(job) != kNever) jobs.push_back(job);
  }
  const auto end = jobs.begin() + std::min(jobs.size(), kWorstJobs);
  std::ranges::partial_sort(jobs, end, {}, [&](JobId job) { return std::pair(-delay(job), job); });
  jobs.erase(end, jobs.end());
  return jobs;
}

/// The trace's queues come first, where they stand in for queues that were not set up.
std::vector<Tenants> known_tenants(const ResultsFile& file, Warnings& warnings) {
  const std::vector<TeamMember> teams = teams_of(*file.scenario().settings);
  if (!teams.empty()) warn_of_idle_members(file, teams, warnings);
  std::vector<Tenants> kinds;
  for (const char* by : {"queue", "user", "name", "project", "team"}) {
    if (by == std::string_view("queue") && !has_only_default_queue(file.result())) continue;
    if (by == std::string_view("team") && teams.empty()) continue;
    if (!kinds.emplace_back(file, by, kMostTenants, teams).known()) kinds.pop_back();
  }
  return kinds;
}

}  // namespace

Evidence::Evidence(const std::string& path, const Selection::Flags& flags, bool tries, Warnings& warnings)
    : file(path),
      selection(Selection::of(flags, file.scenario(), file.result())),
      metrics(file.scenario(), file.result()),
      workload(fmt::to_string(digest_of_jobs(*file.scenario().trace))),
      peak(std::clamp(peak_allocation_time(file), file.result().begin,
                      std::max(file.result().begin, file.result().end))),
      worst_jobs(most_delayed(*file.scenario().trace, file.result())),
      tenants(known_tenants(file, warnings)),
      queues(file.result(), tenants),
      delays(std::in_place, worst_jobs, file.result(), idle),
      kills(file),
      queue_lines(file, queues),
      host_lines(file, peak),
      tasks(file),
      hours(cluster().resources.size(), tenants),
      usage(file, BillingRule::of(*scenario().settings, cluster().resources), selection, std::move(tenants), &hours) {
  if (AccountTree::is_configured(scenario())) accounts.emplace(file);
  if (!replay_and_play(file, {&*delays, &idle}, {&kills, &queue_lines, &host_lines, &tasks, &usage},
                       host_lines.last_reading() + 1)) {
    delays.reset();
    warnings.emplace_back(kCausesAreLeftOut);
    return;
  }
  causes = main_causes(delays->totals());
  if (tries) add_advice(causes, scenario(), file.result());
}

}  // namespace headroom::report

#include "analysis/studies/migrate/outcome.h"

#include <fmt/core.h>

#include <map>

#include "analysis/output/text_table.h"
#include "analysis/studies/migrate/limits.h"

namespace headroom::migrate {
namespace {

double turnaround(const Job& job, const JobResult& ran) {
  return has_failed(ran) ? kForEver : seconds(ran.end - job.submit);
}

std::string fate_of(const RunResult& result, JobId job) {
  const JobResult& ran = result.jobs[job];
  return ran.queue == kNone ? "rejected" : "in " + result.queues[ran.queue].path;
}

void find_moves(const Replay& fair, const RunResult& capacity, Outcome& outcome) {
  std::map<std::pair<std::string, std::string>, std::vector<JobId>> moved;
  for (JobId job = 0; job < capacity.jobs.size(); ++job) {
    const std::pair fates(fate_of(fair.result, job), fate_of(capacity, job));
    if (fates.first != fates.second) moved[fates].push_back(job);
  }
  for (const auto& [fates, jobs] : moved) {
    outcome.moved_jobs += std::ssize(jobs);
    const RunResult& rejecting = fates.first == "rejected" ? fair.result : capacity;
    const JobResult& first = rejecting.jobs[jobs.front()];
    outcome.moves.push_back(fmt::format(
        "{}: {} under Fair, and {} now{}.", counted(std::ssize(jobs), "job"), fates.first, fates.second,
        first.state == JobState::kRejected ? "; the first is rejected because " + rejecting.reasons[first.reason]
                                           : ""));
  }
}

/// Each rerun moves the submissions alike for both schedulers.
void compare_reruns(const Replay& fair, const Scenario& capacity, const Noise& noise, std::size_t threads,
                    std::vector<QueueOutcome>& queues) {
  constexpr std::size_t kFirstUnseen = 1'000'000;  // The search counts its own from 0.
  std::vector<std::vector<QueueOutcome>> reruns(noise.repeat);
  in_parallel(noise.repeat, threads, [&](std::size_t at) {
    const Scenario moved = noise.shaken(fair.scenario, kFirstUnseen + at);
    reruns[at] = compare_queues({moved, run_quietly(moved)}, run_quietly(noise.shaken(capacity, kFirstUnseen + at)), 0);
  });
  std::map<std::string, QueueOutcome> sums;
  for (const std::vector<QueueOutcome>& rerun : reruns) {
    for (const QueueOutcome& queue : rerun) {
      sums[queue.path].fair += queue.fair;
      sums[queue.path].capacity += queue.capacity;
    }
  }
  for (QueueOutcome& queue : queues) {
    if (sums.contains(queue.path)) queue.change_in_reruns = sums[queue.path].change();
  }
}

}  // namespace

std::int64_t Outcome::worse_queues() const { return std::ranges::count(queues, true, &QueueOutcome::is_worse); }

std::vector<QueueOutcome> compare_queues(const Replay& fair, const RunResult& capacity, double tolerance) {
  const PackedRows<Job>& jobs = fair.scenario.trace->jobs;
  std::vector<QueueOutcome> queues(fair.result.queues.size());
  for (JobId job = 0; job < jobs.size(); ++job) {
    const JobResult& ran = fair.result.jobs[job];
    if (ran.state != JobState::kFinished || jobs[job].warm_up) continue;
    QueueOutcome& queue = queues[ran.queue];
    if (++queue.jobs == 1) queue.path = fair.result.queues[ran.queue].path;
    queue.fair += turnaround(jobs[job], ran);
    queue.capacity += turnaround(jobs[job], capacity.jobs[job]);
  }
  std::erase_if(queues, [](const QueueOutcome& queue) { return queue.jobs == 0; });
  for (QueueOutcome& queue : queues) {
    queue.fair /= static_cast<double>(queue.jobs);
    queue.capacity /= static_cast<double>(queue.jobs);
    queue.is_worse = queue.capacity > queue.fair * (1 + tolerance);
  }
  return queues;
}

Outcome judge(const Replay& fair, const Replay& capacity, double tolerance, const Noise& noise, std::size_t threads) {
  Outcome outcome{.lifted_limits = lifted_limits(fair.scenario, capacity.scenario)};
  if (fair.scenario.trace->jobs.empty()) return outcome;
  outcome.queues = compare_queues(fair, capacity.result, tolerance);
  find_moves(fair, capacity.result, outcome);
  compare_reruns(fair, capacity.scenario, noise, threads, outcome.queues);
  return outcome;
}

}  // namespace headroom::migrate

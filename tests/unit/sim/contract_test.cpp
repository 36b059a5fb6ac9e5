// What must hold under every policy, on seeded random scenarios with labels and outages.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/metrics/metrics.h"
#include "analysis/policies/policy.h"
#include "analysis/why/delay_split.h"
#include "contract_stories.h"
#include "models/settings/policy.h"
#include "sim/engine/engine.h"

namespace headroom::testing {
namespace {

constexpr std::uint32_t kSeeds = 12;

/// Watches the hosts. The tasks table cannot tell which of a host's tasks were suspended.
class HostAudit final : public Observer {
  void started(const Task& task) override {
    const Partition& partition = engine().cluster().partitions[engine().partition_of(task.host)];
    const std::string_view label = engine().trace().names[engine().trace().stages[task.stage].label];
    const bool is_lent = label.empty() && !partition.exclusive;
    if (engine().status(task.host) != HostStatus::kUp) FAIL("a task starts on a host that is not open");
    if (partition.label != label && !is_lent) FAIL("a task starts on a host of another label");
  }

  void stands_until(Time /*next*/) override {
    std::map<HostId, Resources> held;
    engine().each_running([&](TaskId id) {
      const Task& task = engine().task(id);
      Resources size = engine().granted(task.stage).only(engine().result().scheduled);
      if (engine().is_suspended(id)) size[kCpu] = 0;
      held[task.host] += size * task.count;
    });
    for (const auto& [host, amount] : held) {
      if (engine().status(host) == HostStatus::kDown) FAIL("a host that is down has tasks at ", engine().now());
      if (!amount.fits_in(engine().cluster().hosts[host].size)) FAIL("a host is overfull at ", engine().now());
    }
  }
};

void check_no_job_is_lost(const Replay& run) {
  const Trace& trace = *run.scenario.trace;
  std::vector<std::int32_t> finished(trace.stages.size());
  for (const TaskRecord& task : run.ended) finished[task.stage] += task.outcome == Outcome::kFinished ? task.count : 0;
  REQUIRE(run.result.jobs.size() == kStoryJobs);
  for (JobId job = 0; job < kStoryJobs; ++job) {
    CAPTURE(trace.id_of(job));
    const JobResult& result = run.result.jobs[job];
    const std::string& reason = run.result.reasons[result.reason];
    CAPTURE(reason);
    const bool whole =
        std::ranges::all_of(trace.stages_of(job), [&](StageId id) { return finished[id] == trace.stages[id].tasks; });
    const bool has_no_queue = trace.names[trace.jobs[job].queue] == kUnknownQueue && !is_recorded(run.scenario);
    REQUIRE(whole == (result.state == JobState::kFinished));
    REQUIRE(whole == reason.empty());
    REQUIRE((result.state == JobState::kRejected) == has_no_queue);
    REQUIRE((!whole || result.end - trace.jobs[job].submit >= result.ideal));
  }
}

void check_jobs_agree_with_tasks(const Replay& run) {
  std::vector<JobResult> jobs(kStoryJobs, {.end = 0});
  std::int64_t tasks = 0;
  for (const TaskRecord& task : run.ended) {
    JobResult& job = jobs[task.job];
    job.start = std::min(job.start, task.start);
    job.end = std::max(job.end, task.end);
    job.preempted_tasks += task.outcome == Outcome::kPreempted ? task.count : 0;
    tasks += task.count;
  }
  REQUIRE(run.result.tasks == tasks);
  for (JobId job = 0; job < kStoryJobs; ++job) {
    const JobResult& result = run.result.jobs[job];
    REQUIRE(result.start == jobs[job].start);
    REQUIRE(result.preempted_tasks == jobs[job].preempted_tasks);
    REQUIRE((result.state != JobState::kFinished || result.end == jobs[job].end));
  }
}

/// Something of each queue in each partition.
template <typename Value>
using ByQueue = std::map<std::pair<QueueId, PartitionId>, Value>;

/// What the tasks of each queue's subtree held, each of them counted `weight(task)` times.
ByQueue<Resources> held_by_tasks(const Replay& run, auto weight) {
  ByQueue<Resources> held;
  for (const TaskRecord& task : run.ended) {
    if (weight(task) == 0) continue;
    const Resources amount = run.result.sizes[run.result.size_of_stage[task.stage]] * (task.count * weight(task));
    for (QueueId queue = run.result.jobs[task.job].queue; queue != kNone; queue = run.result.queues[queue].parent)
      held[{queue, run.scenario.cluster.hosts[task.host].partition}] += amount;
  }
  return held;
}

/// Those that a queue holds for as long as its tasks last. Suspended work may lend its cores.
ResourceSet resources_held_throughout(const Replay& run) {
  const bool suspends =
      std::ranges::count(run.preemptions, PreemptionAction::kSuspended, &PreemptionRecord::action) > 0;
  return suspends ? ResourceSet(1U << kMemory) : run.result.scheduled;
}

void check_totals_agree_with_tasks(const Replay& run) {
  const ResourceSet resources = resources_held_throughout(run);
  ByQueue<Resources> held = held_by_tasks(run, [](const TaskRecord& task) { return task.end - task.start; });
  for (QueueId queue = 0; queue < run.result.queues.size(); ++queue) {
    for (PartitionId partition = 0; partition < run.scenario.cluster.partitions.size(); ++partition) {
      const ResourceTime& allocated = run.result.queues[queue].partitions[partition].allocated;
      const Resources total{static_cast<std::int64_t>(allocated[kMemory]), static_cast<std::int64_t>(allocated[kCpu])};
      REQUIRE(total.only(resources) == held[{queue, partition}].only(resources));
    }
  }
}

void check_children_add_up(const Replay& run, const ByQueue<QueueState>& states) {
  for (const auto figure : {&QueueState::used, &QueueState::reserved, &QueueState::pending}) {
    ByQueue<Resources> children;
    for (const auto& [key, state] : states) {
      const QueueId parent = run.result.queues[key.first].parent;
      if (parent != kNone) children[{parent, key.second}] += state.*figure;
    }
    for (const auto& [key, sum] : children) REQUIRE(states.at(key).*figure == sum);
  }
}

void check_timelines(const Replay& run) {
  const ResourceSet resources = resources_held_throughout(run);
  ByQueue<QueueState> states;
  for (const Replay::Step& step : run.steps) {
    CAPTURE(step.time);
    for (const QueueSample& sample : step.changed) states[{sample.queue, sample.partition}] = sample.state;
    check_children_add_up(run, states);
    ByQueue<Resources> held =
        held_by_tasks(run, [&](const TaskRecord& task) { return task.start <= step.time && step.time < task.end; });
    for (const auto& [key, state] : states)
      REQUIRE((state.used - state.reserved).only(resources) == held[key].only(resources));
  }
}

void check_causes_add_up(const Replay& run, const DelaySplit& split) {
  for (JobId job = 0; job < kStoryJobs; ++job) {
    if (run.result.jobs[job].state != JobState::kFinished) continue;
    Time sum = 0;
    for (const auto& [cause, charge] : split.of(job).causes) sum += charge.time;
    REQUIRE(sum == delay_of(run.scenario.trace->jobs[job].submit, run.result.jobs[job]));
  }
}

void check_same_run(const Replay& a, const Replay& b) {
  const auto task = [](const TaskRecord& t) { return std::tie(t.stage, t.host, t.start, t.end, t.outcome, t.count); };
  const auto victim = [](const PreemptionRecord& p) { return std::tie(p.time, p.stage, p.host, p.rule, p.action); };
  const auto job = [](const JobResult& j) { return std::tie(j.state, j.start, j.end); };
  REQUIRE(std::ranges::equal(a.ended, b.ended, {}, task, task));
  REQUIRE(std::ranges::equal(a.preemptions, b.preemptions, {}, victim, victim));
  REQUIRE(std::ranges::equal(a.result.jobs, b.result.jobs, {}, job, job));
}

/// Returns how many jobs finished late, without which little has been tested.
std::int64_t check_contract(const Story& story) {
  CAPTURE(story.yaml + story.trace + story.outages);
  std::vector<JobId> jobs(kStoryJobs);
  std::iota(jobs.begin(), jobs.end(), 0);
  HostAudit hosts;
  DelaySplit split(jobs);
  const Replay run(story, {.observers = std::to_array<Observer*>({&hosts, &split})}, kMinute);
  check_no_job_is_lost(run);
  check_jobs_agree_with_tasks(run);
  check_totals_agree_with_tasks(run);
  check_timelines(run);
  check_causes_add_up(run, split);
  check_same_run(run, Replay(story, {.exhaustive = true}, kNever));
  return std::ranges::count_if(jobs, [&](JobId job) {
    const JobResult& result = run.result.jobs[job];
    return result.state == JobState::kFinished && delay_of(run.scenario.trace->jobs[job].submit, result) > 0;
  });
}

}  // namespace

TEST_CASE("every policy keeps the contract") {
  for (const std::string& name : policy_names()) {
    const std::vector<StoryMaker> makers = story_makers(policy_named(name).name);
    REQUIRE_MESSAGE(!makers.empty(), "contract_stories.cpp has no scenarios for the policy ", name);
    for (const StoryMaker& make_story : makers) {
      std::int64_t delayed = 0;
      for (std::uint32_t seed = 1; seed <= kSeeds; ++seed) delayed += check_contract(make_story(seed));
      CHECK_MESSAGE(delayed > kSeeds * kStoryJobs / 4, name);
    }
  }
}

}  // namespace headroom::testing

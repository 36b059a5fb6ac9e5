// What must hold in any run, on seeded random ones.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>

#include "replay.h"

namespace headroom::testing {
namespace {

Story random_story(std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto pick = [&](std::uint32_t least, std::uint32_t most) { return least + random() % (most - least + 1); };
  const std::array draws{pick(2, 8), pick(10, 90), pick(0, 1), pick(0, 1), pick(0, 1)};
  Story story;
  story.yaml = fmt::format(R"(
hosts: [{{name: h, count: {}, resources: {{cpu: 8, memory: 16GiB}}}}]
capacity:
  queues:
    - {{name: a, capacity: {}, user_limit_factor: 10, ordering_policy: {}}}
    - name: b
      capacity: {}
      queues: [{{name: c, capacity: 50, user_limit_factor: 10}}, {{name: d, capacity: 50, maximum_capacity: 80}}]
  properties:
    yarn.resourcemanager.scheduler.monitor.enable: {}
    yarn.scheduler.capacity.resource-calculator: org.apache.hadoop.yarn.util.resource.{}ResourceCalculator
)",
                           draws[0], draws[1], draws[2] != 0 ? "fair" : "fifo", 100 - draws[1], draws[3] != 0,
                           draws[4] != 0 ? "Dominant" : "Default");
  story.trace = "job,submit,user,queue,stage,after,kind,tasks,duration,cpu,memory\n";
  for (int job = 0; job < 15; ++job) {
    const std::array own{pick(0, 300), pick(0, 2), pick(0, 3), pick(0, 3)};
    const std::string head = fmt::format("j{},{},u{},{}", job, own[0], own[1], "acdx"[own[2]]);
    if (own[3] > 0) story.trace += head + ",am,,master,,,1,1024\n";
    for (const char* stage : {"map,", "reduce,map"}) {
      const std::array shape{pick(1, 20), pick(1, 90), pick(1, 3), pick(1, 6) * 1024};
      story.trace += fmt::format("{},{},tasks,{},{},{},{}\n", head, stage, shape[0], shape[1], shape[2], shape[3]);
    }
  }
  story.outages = fmt::format("host,down,up\nh-1,{},400\n", pick(1, 399));
  return story;
}

void check_no_host_is_over_its_size(const Replay& run) {
  std::map<std::pair<HostId, Time>, std::int64_t> changes;
  for (const TaskRecord& task : run.ended) {
    changes[{task.host, task.start}] += run.scenario.trace->stages[task.stage].size[kMemory];
    changes[{task.host, task.end}] -= run.scenario.trace->stages[task.stage].size[kMemory];
  }
  std::int64_t held = 0;
  for (const auto& [when, change] : changes)
    REQUIRE((held += change) <= run.scenario.cluster.hosts[when.first].size[kMemory]);
}

void check_children_add_up(const Replay& run) {
  std::vector<QueueState> states(run.result.queues.size());
  for (const Replay::Step& step : run.steps) {
    for (const QueueSample& sample : step.changed) states[sample.queue] = sample.state;
    for (const auto figure : {&QueueState::used, &QueueState::reserved, &QueueState::pending}) {
      const auto memory = [&](const char* path) { return (states[run.queue(path)].*figure)[kMemory]; };
      REQUIRE(memory("root") == memory("root.a") + memory("root.b"));
      REQUIRE(memory("root.b") == memory("root.b.c") + memory("root.b.d"));
    }
  }
}

void check_every_job_is_accounted_for(const Replay& run) {
  const Trace& trace = *run.scenario.trace;
  std::vector<std::int32_t> finished(trace.stages.size());
  for (const TaskRecord& task : run.ended) finished[task.stage] += task.outcome == Outcome::kFinished ? 1 : 0;
  REQUIRE(std::ssize(run.ended) == run.result.tasks);
  for (JobId job = 0; job < trace.jobs.size(); ++job) {
    const JobResult& result = run.result.jobs[job];
    const bool whole =
        std::ranges::all_of(trace.stages_of(job), [&](StageId id) { return finished[id] == trace.stages[id].tasks; });
    REQUIRE(whole == (result.state == JobState::kFinished));
    REQUIRE(whole == run.result.reasons[result.reason].empty());
    REQUIRE((result.state == JobState::kRejected) == (trace.names[trace.jobs[job].queue] == "x"));
    if (whole) REQUIRE(result.end - trace.jobs[job].submit >= result.ideal);
  }
}

}  // namespace

TEST_CASE("random runs keep their books") {
  for (std::uint32_t seed = 1; seed <= 40; ++seed) {
    CAPTURE(seed);
    const Replay run(random_story(seed));
    check_no_host_is_over_its_size(run);
    check_children_add_up(run);
    check_every_job_is_accounted_for(run);
  }
}

TEST_CASE("skipping heartbeats and rounds changes no task") {
  const auto same = [](const TaskRecord& a, const TaskRecord& b) {
    return std::tie(a.stage, a.host, a.start, a.end, a.outcome) == std::tie(b.stage, b.host, b.start, b.end, b.outcome);
  };
  for (std::uint32_t seed = 41; seed <= 60; ++seed) {
    CAPTURE(seed);
    CHECK(std::ranges::equal(Replay(random_story(seed)).ended, Replay(random_story(seed), {.exhaustive = true}).ended,
                             same));
  }
}

}  // namespace headroom::testing

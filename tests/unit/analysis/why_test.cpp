// What must hold of the causes of delay, idle room and usage, on seeded random runs of every policy.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <numeric>
#include <random>

#include "analysis/metrics/metrics.h"
#include "analysis/results/file_recorder.h"
#include "analysis/usage/usage_watch.h"
#include "analysis/why/delay_split.h"
#include "analysis/why/idle.h"
#include "analysis/why/wording.h"
#include "example_run.h"
#include "proto/scenario.pb.h"
#include "sim/engine/engine.h"
#include "unit/sim/replay.h"

namespace headroom::testing {
namespace {

constexpr JobId kJobs = 14;

constexpr auto kPolicies = std::to_array<std::string_view>({
    R"(capacity:
  queues: [{name: a, capacity: 30, user_limit_factor: 4}, {name: b, capacity: 70, maximum_capacity: 80, ordering_policy: fair}]
  properties: {yarn.resourcemanager.scheduler.monitor.enable: true, yarn.scheduler.capacity.maximum-am-resource-percent: 0.3})",
    R"(capacity:
  queues: [{name: a, capacity: 50, max_parallel_apps: 2}, {name: b, capacity: 50}]
  properties: {yarn.scheduler.capacity.resource-calculator: org.apache.hadoop.yarn.util.resource.DominantResourceCalculator})",
    "plans: [{consumers: [{name: a, owned: {ncpus: 16}, reserved: {ncpus: 4}}, {name: b, limit: {ncpus: 26}}]}]",
    "batch: {policy: easy, queues: [{name: a, priority: 9, preempt: suspend}, {name: b, slots_per_user: 20}]}",
    "batch: {policy: first-fit, queues: [{name: a, priority: 9, preempt: requeue}, {name: b, thresholds: {r15s: "
    "0.5/0.9}}]}",
    "batch: {policy: conservative, kill_at_limit: true, queues: [{name: a, default_limit: 50s}, {name: b}]}",
    "batch: {policy: fcfs, queues: [{name: a}, {name: b}]}",
    "recorded: {}",
});

Story random_story(std::string_view policy, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto pick = [&](std::uint32_t least, std::uint32_t most) { return least + random() % (most - least + 1); };
  const auto hosts = [](const char* name, double factor) {
    return fmt::format(
        "{{name: {}, count: 2, cpu_factor: {}, price_per_hour: 2, resources: {{cpu: 8, memory: 16GiB}}}}", name,
        factor);
  };
  Story story{
      fmt::format("hosts: [{}, {}]\n{}\n", hosts("h", 1), hosts("k", seed % 2 == 0 ? 1 : 1.7), policy),
      "job,submit,recorded_start,user,queue,stage,after,kind,tasks,duration,cpu,memory,think_time,startup,shutdown\n"};
  const auto own_time = [&] { return seed % 3 == 0 ? 20 * pick(0, 2) : 0; };
  for (JobId job = 0; job < kJobs; ++job) {
    const std::array own{pick(0, 300), pick(0, 50), pick(0, 2), pick(0, 1), pick(0, 2)};
    const std::string head = fmt::format("j{},{},{},u{},{}", job, own[0], own[0] + own[1], own[2], "ab"[own[3]]);
    if (own[4] == 0) {
      const std::array times{own_time(), own_time()};
      story.trace += fmt::format("{},am,,master,,,1,1024,,{},{}\n", head, times[0], times[1]);
    }
    for (const char* stage : {"last,map side", "map,", "side,"}) {
      const std::array shape{pick(0, 3), pick(1, 6), pick(1, 90), pick(1, 2), pick(1, 8) * 500};
      std::string durations = std::to_string(shape[2]);
      for (std::uint32_t task = 1; shape[0] == 1 && task < shape[1]; ++task)
        durations += fmt::format(" {}", pick(1, 90));
      story.trace += fmt::format("{},{},{},{},{},{},{},{},,\n", head, stage, shape[0] == 0 ? "gang" : "tasks", shape[1],
                                 durations, shape[3], shape[4], own_time());
    }
  }
  if (!policy.starts_with("recorded")) story.outages = fmt::format("host,down,up\nh-1,{},400\n", pick(1, 399));
  return story;
}

void check_causes_add_up(const Replay& run, const DelaySplit& split) {
  for (JobId job = 0; job < kJobs; ++job) {
    CAPTURE(job);
    Time sum = 0;
    for (const auto& [cause, charge] : split.of(job).causes) {
      REQUIRE(charge.time >= 0);
      REQUIRE((charge.time == 0 || !words_of(charge.refusal, run.scenario, run.result).empty()));
      sum += charge.time;
    }
    if (run.result.jobs[job].state == JobState::kFinished)
      REQUIRE(sum == delay_of(run.scenario.trace->jobs[job].submit, run.result.jobs[job]));
  }
}

std::map<Cause, Time> times_by_cause(const DelaySplit& split, JobId job) {
  std::map<Cause, Time> times;
  for (const auto& [cause, charge] : split.of(job).causes) {
    if (charge.time != 0) times[cause] = charge.time;
  }
  return times;
}

/// What was pending in the run, summed over its time.
class PendingTime final : public Observer {
 public:
  std::vector<double> by_queue;

 private:
  void stands_until(Time next) override {
    by_queue.resize(engine().ledger().queues());
    for (QueueId queue = 0; next != kNever && queue < by_queue.size(); ++queue) {
      if (engine().ledger().pending_tasks(queue, kDefaultPartition) > 0) by_queue[queue] += next - engine().now();
    }
  }
};

/// After each instant, compares a RoomInUse with a look at every host and task.
class RoomCheck final : public Observer {
 private:
  void begin() override { room_ = std::make_unique<RoomInUse>(engine()); }
  void started(const Task& task) override { room_->started(task); }
  void paused(const Task& task, bool suspended) override { room_->paused(task, suspended); }
  void ended(const Task& task, Outcome /*outcome*/) override { room_->ended(task); }
  void host_changed(HostId host, HostStatus from, HostStatus to) override { room_->host_changed(host, from, to); }

  void stands_until(Time /*next*/) override {
    const RoomInUse::OfPartition& kept = room_->partitions().front();
    RoomInUse::OfPartition seen{.held = std::vector<std::int64_t>(kept.held.size())};
    for (HostId host = 0; host < engine().cluster().hosts.size(); ++host) {
      if (engine().status(host) == HostStatus::kUp) seen.supply += engine().cluster().hosts[host].size;
    }
    engine().each_running([&](TaskId task) { add(task, seen); });
    REQUIRE(std::tie(kept.supply, kept.used, kept.masters, kept.rounding, kept.held) ==
            std::tie(seen.supply, seen.used, seen.masters, seen.rounding, seen.held));
  }

  void add(TaskId id, RoomInUse::OfPartition& seen) const {
    const Task& task = engine().task(id);
    if (engine().status(task.host) != HostStatus::kUp) return;
    const Stage& stage = engine().trace().stages[task.stage];
    Resources held = engine().granted(task.stage) * task.count;
    if (engine().is_suspended(id)) held[kCpu] = 0;
    seen.used += held;
    if (stage.kind == StageKind::kMaster) seen.masters += held;
    seen.rounding += held[kMemory] - stage.size[kMemory] * task.count;
    const std::size_t types = engine().cluster().resources.size();
    for (std::size_t type = 0; type < types; ++type)
      seen.held.at(engine().result().jobs[task.job].queue * types + type) += held[type];
  }

  std::unique_ptr<RoomInUse> room_;
};

void check_usage(const ResultsFile& file, const PendingTime& pending) {
  const RunResult& result = file.result();
  UsageWatch watch(file, {}, {result.begin, result.end}, {});
  StoredRun(file, {&watch}).play_to_end();
  const UsageSums& usage = watch.sums();
  const MetricsTable metrics(file.scenario(), result);
  for (QueueId queue = 1; queue < usage.pools.size(); ++queue) {
    const Consumption& total = usage.pools[queue].total;
    REQUIRE(total.cost() == doctest::Approx(value_of(metrics.of(queue), "cost")));
    REQUIRE(total.resources[kMemory].always.allocated ==
            doctest::Approx(result.queues[queue].partitions[0].allocated[kMemory]));
    REQUIRE(total.resources[kCpu].always.allocated / usage.hosts.total.resources[kCpu].always.allocated ==
            doctest::Approx(metrics.utilization(queue, kCpu)));
    if (!file.scenario().settings->has_recorded()) REQUIRE(total.contention == pending.by_queue[queue]);
  }
  REQUIRE(usage.hosts.total.cost() == doctest::Approx(value_of(metrics.of(kRootQueue), "cost")));
}

void check_idle_room(const Replay& run, const CapacityAccount& account) {
  double idle = 0;
  for (const ResourceTime& part : account.idle) idle += part[kMemory];
  const double allocated = run.result.queues[kRootQueue].partitions[0].allocated[kMemory];
  REQUIRE(idle >= account.supply[kMemory] - allocated - 1);
  if (!run.scenario.cluster.changes.empty())
    REQUIRE(idle + allocated == doctest::Approx(account.supply[kMemory]));  // History may overfill.
}

}  // namespace

TEST_CASE("each job's causes add up to its delay, and asking changes no run") {
  std::vector<JobId> jobs(kJobs);
  std::iota(jobs.begin(), jobs.end(), 0);
  for (const std::string_view policy : kPolicies) {
    for (std::uint32_t seed = 1; seed <= 12; ++seed) {
      CAPTURE(policy);
      CAPTURE(seed);
      const Story story = random_story(policy, seed);
      const Replay plain(story);
      DelaySplit closely(jobs);
      IdleWatch idle;
      DelaySplit with_all(jobs, plain.result, idle);
      IdleWatch idle_by_sample;
      DelaySplit by_sample(jobs, plain.result, idle_by_sample, 1);
      const Replay watched(
          story, {.observers = std::to_array<Observer*>({&closely, &with_all, &idle, &by_sample, &idle_by_sample})});

      REQUIRE(std::ranges::equal(plain.ended, watched.ended, [](const TaskRecord& a, const TaskRecord& b) {
        return std::tie(a.stage, a.host, a.start, a.end) == std::tie(b.stage, b.host, b.start, b.end);
      }));
      check_causes_add_up(watched, closely);
      check_causes_add_up(watched, by_sample);
      REQUIRE((by_sample.sampled() && !with_all.sampled()));
      for (const JobId job : jobs) REQUIRE(times_by_cause(closely, job) == times_by_cause(with_all, job));
      check_idle_room(watched, idle.account());
    }
  }
}

TEST_CASE("the room in use is what the running tasks hold on hosts that are up") {
  for (const std::string_view policy : kPolicies) {
    for (std::uint32_t seed = 1; seed <= 4; ++seed) {
      CAPTURE(policy);
      CAPTURE(seed);
      Story story = random_story(policy, seed);
      if (!story.outages.empty()) story.outages = "host,down,up,status\nh-1,90,400,down\nk-1,120,250,closed\n";
      RoomCheck check;
      const Replay watched(story, {.observers = std::to_array<Observer*>({&check})});
      REQUIRE(!watched.ended.empty());
    }
  }
}

TEST_CASE("the stored tasks alone give the use, the cost and the time with work pending that the run had") {
  const ScratchFile file;
  for (const std::string_view policy : kPolicies) {
    for (std::uint32_t seed = 1; seed <= 6; ++seed) {
      CAPTURE(policy);
      CAPTURE(seed);
      const Scenario scenario = Replay(random_story(policy, seed)).scenario;
      PendingTime pending;
      Warnings warnings;
      FileRecorder recorder(file.path, scenario);
      recorder.finish(simulate(scenario, recorder, warnings, {.observers = std::to_array<Observer*>({&pending})}));
      check_usage(ResultsFile(file.path), pending);
    }
  }
}

}  // namespace headroom::testing

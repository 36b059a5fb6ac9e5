#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "replay.h"

namespace headroom::testing {
namespace {

const std::string kCapacity = R"(
capacity:
  queues: [{name: default, capacity: 100}]
  properties:
    yarn.scheduler.capacity.per-node-heartbeat.maximum-offswitch-assignments: 100
    yarn.scheduler.capacity.maximum-am-resource-percent: 1
)";
const std::string kPlan = "\nplans: [{consumers: [{name: default}]}]\n";

std::string hosts(int count) {
  return "hosts: [{name: h, count: " + std::to_string(count) + ", resources: {cpu: 8, memory: 8GiB}}]\n";
}

std::string failures(const std::string& between, const std::string& repair, const std::string& more = "") {
  return "failures: [{mean_time_between_failures: " + between + ", mean_time_to_repair: " + repair + more + "}]\n";
}

/// Keeps a run going for 100 days.
constexpr const char* kHundredDays = "job,submit,duration\na,0,1\nb,100d,1\n";

std::vector<Time> times_of(const Replay& run, HostId host) {
  std::vector<Time> times;
  for (const HostChange& change : run.host_changes) {
    if (change.host == host && change.time < 100 * kDay) times.push_back(change.time);
  }
  return times;
}

}  // namespace

TEST_CASE("a closed host lets its work finish, and takes no more until it opens") {
  for (const std::string& policy : {kCapacity, kPlan}) {
    const Replay run(
        {hosts(1) + policy, "job,submit,duration\na,0,60\nb,20,10\n", "host,down,up,status\nh-1,10,100,closed\n"});
    CHECK(run.job("a").end == 60 * kSecond);
    CHECK(run.job("b").start == 100 * kSecond);
    CHECK(run.result.host_up_time.at(0) == 110 * kSecond);
  }
}

TEST_CASE("a closed host may go down, and is closed still when it is back") {
  for (const std::string& policy : {kCapacity, kPlan}) {
    const Replay run({hosts(1) + policy, "job,submit,duration\na,0,60\n",
                      "host,down,up,status\nh-1,10,100,closed\nh-1,20,30,down\n"});
    CHECK(run.attempts("a").at(0).outcome == Outcome::kLost);
    CHECK(run.attempts("a").at(0).end == 20 * kSecond);
    CHECK(run.job("a").end == 160 * kSecond);
    CHECK(run.at(200 * kSecond, "root").state.guarantee[kMemory] == 8192);
  }
}

TEST_CASE("nothing is preempted on a closed host, since nobody could use the room") {
  const std::string capacity = R"(
capacity:
  queues: [{name: a, capacity: 50, user_limit_factor: 2}, {name: b, capacity: 50}]
  properties:
    yarn.resourcemanager.scheduler.monitor.enable: true
    yarn.resourcemanager.monitor.capacity.preemption.total_preemption_per_round: 1
)";
  const std::string plan = "plans: [{consumers: [{name: a}, {name: b, owned: {ncpus: 4, maxmem: 4G}}]}]";
  const char* trace = "job,submit,queue,tasks,duration,memory\nfirst,0,a,8,600,1024\nsecond,30,b,4,10,1024\n";
  for (const std::string& policy : {capacity, plan}) {
    CHECK(Replay({hosts(1) + policy, trace}).job("first").preempted_tasks > 0);
    const Replay closed({hosts(1) + policy, trace, "host,down,up,status\nh-1,20,900,closed\n"});
    CHECK(closed.job("first").preempted_tasks == 0);
  }
}

TEST_CASE("times to failure and to repair are exponential, with the means given") {
  const Replay run({hosts(50) + kPlan + failures("20h", "4h"), kHundredDays});
  std::array<std::vector<double>, 2> hours;  // Working, and under repair.
  for (HostId host = 0; host < 50; ++host) {
    const std::vector<Time> times = times_of(run, host);
    for (std::size_t at = 1; at < times.size(); ++at)
      hours[at % 2].push_back(double(times[at] - times[at - 1]) / kHour);
  }
  for (const auto& [lengths, mean] : {std::pair{hours[0], 20.0}, std::pair{hours[1], 4.0}}) {
    // About 5,000 of each, so the standard error of a mean is 1.4 % and that of the share 0.007.
    double sum = 0;
    double longer = 0;
    for (const double length : lengths) {
      sum += length;
      longer += length > mean ? 1 : 0;
    }
    CHECK(std::abs(sum / double(lengths.size()) / mean - 1) < 0.05);
    CHECK(std::abs(longer / double(lengths.size()) - std::exp(-1)) < 0.025);
  }
}

TEST_CASE("a host's failures depend on the seed, and not on the other hosts or the policy") {
  const Replay few({hosts(2) + kPlan + failures("5d", "1h"), kHundredDays});
  const Replay many({hosts(9) + kCapacity + failures("5d", "1h"), kHundredDays});
  const Replay reseeded({hosts(2) + kPlan + failures("5d", "1h", ", seed: 1"), kHundredDays});
  CHECK(times_of(few, 1) == times_of(many, 1));
  CHECK(times_of(few, 1) != times_of(few, 0));
  CHECK(times_of(few, 1) != times_of(reseeded, 1));
}

TEST_CASE("the hosts of a rack fail together") {
  const std::string racks =
      "hosts: [{name: a, count: 2, rack: r1, resources: {cpu: 1}}, {name: b, rack: r2, resources: {cpu: 1}}]\n";
  const Replay run({racks + kPlan + failures("5d", "1h", ", by: rack"), kHundredDays});
  CHECK(times_of(run, 0) == times_of(run, 1));
  CHECK(times_of(run, 0) != times_of(run, 2));
}

TEST_CASE("work that waits for a long repair, or is lost many times, is not stuck") {
  const Replay repair({hosts(1) + kPlan + failures("1h", "30d"), "job,submit,duration\na,0,1\nb,2d,60\n"});
  CHECK(repair.job("b").state == JobState::kFinished);
  CHECK(repair.job("b").start > 2 * kDay + kHour);
  const Replay unlucky({hosts(1) + kPlan + failures("20m", "1s"), "job,submit,tasks,duration,cpu\na,0,5,1h,8\n"});
  CHECK(unlucky.job("a").state == JobState::kFinished);
  CHECK(unlucky.attempts("a").size() > 20);
}

TEST_CASE("failures do not hide a deadlock, and work that never outlasts its host is stuck") {
  const Replay deadlock({hosts(1) + kCapacity + failures("10m", "1s"),
                         "job,submit,stage,kind,duration,memory\na,0,am,master,,6144\na,0,work,tasks,60,6144\n"});
  CHECK(deadlock.reason("a").starts_with("deadlock"));
  const Replay doomed({hosts(1) + kPlan + failures("1m", "1s"), "job,submit,duration\na,0,1h\n"});
  CHECK(doomed.reason("a").starts_with("endless failures"));
}

}  // namespace headroom::testing

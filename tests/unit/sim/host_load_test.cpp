#include "sim/load/host_load.h"

#include <doctest/doctest.h>

#include <cmath>

#include "sim/load/threshold.h"

namespace headroom {
namespace {

using enum LoadIndex;

bool near(double value, double expected, double within = 0.000051) { return std::abs(value - expected) <= within; }

Cluster one_host(std::int64_t cores, Background background = {}) {
  return {.hosts = {{.size = {1000, cores * 1000}, .background = background}}};
}

const Stage kOneCore{.size = {100, 1000}};

}  // namespace

TEST_CASE("run queues after a step from 0 to 4") {
  HostLoad load(one_host(4), 0);
  load.add(kHour, kOneCore, 4, 4);
  CHECK(load.raw(kR15s, kHour) == 0);
  CHECK(near(load.raw(kR15s, kHour + 15 * kSecond), 2.5285));
  CHECK(near(load.raw(kR1m, kHour + 15 * kSecond), 0.8848));
  CHECK(near(load.raw(kR15m, kHour + 15 * kSecond), 0.0661));
  load.add(kHour + 20 * kSecond, kOneCore, 0, 0);  // An event that changes no input changes no average.
  CHECK(near(load.raw(kR15s, kHour + kMinute), 3.9267));
  CHECK(near(load.raw(kR1m, kHour + kMinute), 2.5285));
  CHECK(near(load.raw(kR15m, kHour + kMinute), 0.2580));
}

TEST_CASE("over one of LSF's sampling periods, an average decays by LSF's factor") {
  HostLoad load(one_host(1), 0);
  load.add(0, kOneCore, 1, 1);
  load.add(kDay, kOneCore, -1, -1);
  CHECK(near(load.raw(kR15s, kDay + 5 * kSecond), 0.716531, 1e-6));
  CHECK(near(load.raw(kR1m, kDay + 5 * kSecond), 0.920044, 1e-6));
  CHECK(near(load.raw(kR15m, kDay + 5 * kSecond), 0.994460, 1e-6));
  CHECK(near(load.raw(kUt, kDay + 15 * kSecond), 0.778801, 1e-6));
}

TEST_CASE("effective and normalised run queues") {
  struct Case {
    double raw, cpus, effective, normalised;
  };
  for (const Case& each :
       {Case{2.5, 1, 2.5, 1.75}, Case{2, 4, 0.125, 0.5625}, Case{3, 4, 0.1875, 0.5938}, Case{3.5, 4, 0.5469, 0.7734},
        Case{4, 4, 1, 1}, Case{6, 4, 1.125, 1.0625}, Case{8, 16, 0.05, 0.525}, Case{15, 16, 0.4102, 0.7051}}) {
    CHECK(near(effective_run_queue(each.raw, each.cpus), each.effective));
    CHECK(near(normalised_run_queue(effective_run_queue(each.raw, each.cpus), 2), each.normalised));
  }
}

TEST_CASE("load follows what tasks really use, on top of the background") {
  HostLoad load(one_host(4, {.run_queue = 1, .pg = 3.5, .io = 20, .ls = 2, .it = 30}), 0);
  CHECK(load.raw(kUt, 0) == 0.25);
  const Stage stage{.size = {400, 2000}, .cpu_used = 500, .memory_used = 150};
  load.add(0, stage, 2, 2);
  CHECK(near(load.raw(kR15m, kDay), 2));
  CHECK(near(load.effective(kR15m, kDay), 0.125));
  CHECK(near(load.effective(kUt, kDay), 0.5));
  CHECK(load.raw(kMem, kDay) == 700);
  CHECK(std::array{load.raw(kPg, 0), load.raw(kIo, 0), load.raw(kLs, 0), load.raw(kIt, 0)} ==
        std::array<double, 4>{3.5, 20, 2, 30});
  CHECK(std::isnan(load.raw(kSwp, kDay)));

  load.add(kDay, stage, -2, 0);  // Suspended work adds no CPU load, and keeps its memory.
  CHECK(near(load.raw(kR1m, 2 * kDay), 1));
  CHECK(load.raw(kMem, 2 * kDay) == 700);

  load.add(2 * kDay, stage, 20, 20);
  CHECK(near(load.raw(kUt, 3 * kDay), 1));
  CHECK(load.raw(kMem, 3 * kDay) == 0);
}

TEST_CASE("swap and tmp are what the host declares less what tasks ask") {
  Cluster cluster{.hosts = {{.size = {1000, 1000, 500, 300}}}};
  cluster.resources.insert(cluster.resources.end(), {{"swap", true}, {"tmp", true}});
  HostLoad load(cluster, 0);
  load.add(0, {.size = {0, 1000, 50, 100}}, 2, 2);
  CHECK(load.raw(kSwp, 0) == 400);
  CHECK(load.raw(kTmp, 0) == 100);
}

TEST_CASE("with mem = 100/10, nothing starts or stops at 50, a job stops at 10, and may resume at 100") {
  const Threshold memory = parse_threshold("mem", "100/10");
  CHECK_FALSE(allows_dispatch(memory, 50));
  CHECK_FALSE(stops(memory, 50));
  CHECK(stops(memory, 10));
  CHECK(allows_dispatch(memory, 100));
}

TEST_CASE("equality passes loadSched and triggers loadStop on a rising index too") {
  const Threshold busy = parse_threshold("ut", "50%/0.9");
  CHECK(allows_dispatch(busy, 0.5));
  CHECK_FALSE(allows_dispatch(busy, 0.51));
  CHECK_FALSE(stops(busy, 0.89));
  CHECK(stops(busy, 0.9));
  CHECK(allows_dispatch(parse_threshold("r1m", "/2"), 100));
  CHECK_FALSE(stops(parse_threshold("r1m", "2"), 100));
}

}  // namespace headroom
